"""The public Python API."""

from local_memory.api.checking import Checking
from local_memory.api.context import Context
from local_memory.api.coordinating import Coordinating
from local_memory.api.exchange import Exchange
from local_memory.api.finding import Finding
from local_memory.api.housekeeping import Housekeeping
from local_memory.api.learning import Learning
from local_memory.api.lineage import Lineage
from local_memory.api.memories import Memories
from local_memory.api.merging import Merging
from local_memory.api.setup import Setup
from local_memory.api.upkeep import Upkeep


class Workspace(
    Memories,
    Housekeeping,
    Upkeep,
    Finding,
    Lineage,
    Checking,
    Setup,
    Merging,
    Exchange,
    Learning,
    Coordinating,
    Context,
):
    """The memory of the project at `path`, with the verbs of the command line.

    Expected failures raise `LocalMemoryError`.
    """
