from benchmarks.replay.play import Replay
from local_memory.hooks.agent import respond


def test_scripted_conversations_are_warned_and_resumed(tmp_path):
    replay = Replay(respond, tmp_path / "repo", seed=0).play(36)
    score = replay.score
    assert score["repeats"] > 40 and score["harmless"] > 200 and score["resumes"] > 25
    assert score["warned"] >= 0.9 * score["repeats"], replay.misses
    assert score["alarmed"] <= 0.02 * score["harmless"], replay.misses
    assert score["right"] == score["resumes"], replay.misses
