"""A warm search through our MCP server and through basic-memory's, on the same 1,000 files.

python -m benchmarks.mcp_search [PATH_TO_BASIC_MEMORY]
"""

import asyncio
import os
import random
import shutil
import statistics
import sys
import time
from contextlib import AsyncExitStack
from pathlib import Path

from mcp import Client, StdioServerParameters

from benchmarks import corpus, timing
from benchmarks.search_speed import basic_memory

SIZE, RUNS, WARM_UP = 1000, 40, 5


async def measure(servers: dict[str, tuple[list[str], str]], cwd: Path) -> dict[str, float]:
    """The median seconds from request to answer. The servers take turns."""
    times: dict[str, list[float]] = {name: [] for name in servers}
    async with AsyncExitStack() as stack:
        clients = {
            name: await stack.enter_async_context(
                Client(
                    StdioServerParameters(command=command[0], args=command[1:], env=dict(os.environ), cwd=cwd)
                )
            )
            for name, (command, _) in servers.items()
        }
        for run in range(WARM_UP + RUNS):
            name_words = Path(corpus.topic(random.Random(run).randrange(SIZE))[0]).stem.split("-")[:3]
            for name, (_, tool) in servers.items():
                limit = {"limit": 10} if tool == "memory_search" else {"page_size": 10}
                start = time.perf_counter()
                result = await clients[name].call_tool(tool, {"query": " ".join(name_words), **limit})
                times[name].append(time.perf_counter() - start)
                if result.is_error or "-".join(name_words) not in result.content[0].text:
                    raise RuntimeError(f"{name} did not find {name_words}: {result.content}")
    return {name: statistics.median(found[WARM_UP:]) for name, found in times.items()}


def main() -> None:
    peer = sys.argv[1] if sys.argv[1:] else shutil.which("basic-memory")
    with corpus.throwaway_home() as folder:
        repo = corpus.project(folder / "repo", SIZE)
        servers = {"local-memory": ([*corpus.PROGRAM, "mcp"], "memory_search")}
        if peer:
            basic_memory(peer, repo)  # indexes a copy, and points the environment at it
            servers["basic-memory"] = ([peer, "mcp"], "search_notes")
        medians = asyncio.run(measure(servers, repo))
    rows = [
        (name, f"{took * 1000:.1f}", f"{took / medians['local-memory']:.1f}x")
        for name, took in medians.items()
    ]
    timing.print_table(("Server", "Median ms", "Of ours"), rows)


if __name__ == "__main__":
    main()
