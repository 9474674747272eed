"""Plays seeded conversations in a world that decides, without asking the journal, what fails."""

import os
import random
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks.replay import script
from benchmarks.replay.host import Entrance, Talk
from local_memory import Workspace


class Replay:
    """`score` counts `repeats` and `warned`, `harmless` and `alarmed`, `resumes` and `right`."""

    def __init__(self, entrance: Entrance, repo: Path, seed: int) -> None:
        self.entrance, self.repo, self.chance = entrance, repo, random.Random(seed)
        self.score: Counter[str] = Counter()
        self.misses: Counter[str] = Counter()
        self._sprung: set[script.Trap] = set()
        self._left_at: dict[str, tuple[str, str]] = {}
        (repo / "web").mkdir(parents=True)
        for command in (["init", "-q"], ["commit", "-q", "--allow-empty", "-m", "Start"]):
            subprocess.run(["git", *command], cwd=repo, check=True)

    def play(self, conversations: int) -> "Replay":
        for number in range(conversations):
            self._conversation(number)
        return self

    def _conversation(self, number: int) -> None:
        chance = self.chance
        branch, thing = chance.choice(script.BRANCHES), chance.choice(script.THINGS)
        subprocess.run(["git", "checkout", "-q", "-B", branch], cwd=self.repo, check=True)
        talk = Talk(
            self.entrance, self.repo, os.urandom(8).hex(), chance.choice(("claude", "claude", "codex"))
        )
        self._check_resume(branch, talk.start())
        if chance.random() < 0.1:  # a passing question
            talk.prompt("What does the Makefile do?")
            talk.reply("It builds the protocol buffers.")
            talk.end()
            return
        talk.prompt(chance.choice(script.PROMPTS).format(thing=thing))
        traps = chance.sample(script.TRAPS, chance.randint(1, 3))
        doings = [*traps, *chance.choices(("harmless",) * 5 + ("no fault", "red", "chat", "compact"), k=9)]
        chance.shuffle(doings)
        for doing in doings:
            self._fall_into(talk, doing) if isinstance(doing, script.Trap) else self._do(talk, doing)
        talk.edit(f"api/{thing.replace(' ', '_')}.py")
        choice = f"{chance.choice(script.TOOLS)} for the {thing} (round {number})"
        step = f"{chance.choice(script.STEPS)} part {number} of the {thing}"
        if reply := chance.choice(script.REPLIES):
            talk.reply(reply.format(thing=thing, choice=choice, step=step))
        else:
            Workspace(self.repo).log("decision", f"Use {choice}", next=step)
            talk.reply("That is all for now.")
        self._left_at[branch] = choice, step
        if chance.random() < 0.75:  # otherwise the terminal is closed, and no hook hears of it
            talk.end()

    def _fall_into(self, talk: Talk, trap: script.Trap) -> None:
        dressing = self.chance.choice(script.DRESSINGS)
        spelling = self.chance.choice(trap.spellings)
        command = dressing.format(spelling).replace("{top}", str(self.repo))
        warned = talk.run(command, trap.output, 0 if "|" in command else trap.status)
        if trap in self._sprung:
            self._count("repeats", "warned", bool(warned), f"missed: {spelling}" * (not warned))
        self._sprung.add(trap)
        if self.chance.random() < 0.7:
            self._harmless(talk, trap.way_out)

    def _do(self, talk: Talk, doing: str) -> None:
        if doing == "harmless":
            self._harmless(talk, self.chance.choice(script.HARMLESS))
        elif doing == "no fault":
            self._harmless(talk, *self.chance.choice(script.NO_FAULT))
        elif doing == "red":  # the edit after it mends it; now and then the agent does not check
            command, output = self.chance.choice(script.RED)
            talk.run(command, output, 1)
            talk.edit("api/tax.py")
            if self.chance.random() < 0.8:
                self._harmless(talk, command)
        elif doing == "chat":
            talk.reply("Shall I go on?")
            talk.prompt(self.chance.choice(script.CHATTER))
        else:
            talk.send("pre-compact", trigger="auto")
            talk.start("compact")

    def _harmless(self, talk: Talk, command: str, output: str = "ok", status: int = 0) -> None:
        warned = bool(talk.run(command, output, status))
        self._count("harmless", "alarmed", warned, f"alarmed: {command}" * warned)

    def _check_resume(self, branch: str, snapshot: str) -> None:
        if branch in self._left_at:
            choice, step = self._left_at[branch]
            found = Workspace(self.repo).resume()
            right = choice in "".join(found.decisions[:1]) and step in (found.next or "")
            right = right and choice in snapshot and step in snapshot
            self._count("resumes", "right", right, f"resumed wrongly: {choice}" * (not right))

    def _count(self, total: str, part: str, hit: bool, miss: str) -> None:
        self.score.update({total: 1, part: hit})
        self.misses.update([miss] * bool(miss))
