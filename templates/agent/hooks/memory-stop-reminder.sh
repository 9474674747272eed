#!/bin/sh
# The Stop hook: once a conversation, after real work that saved no memory, it asks the agent to consider one.
# Written by `local-memory init`. To turn the reminder off: local-memory config save manual

script=$(dirname "$0")/local-memory.sh
[ -r "$script" ] && exec sh "$script" stop
exit 0
