- id: local-memory
  name: check team memory
  description: Blocks conflict markers, secrets and other errors that a commit brings into .claude/memory.
  entry: local-memory lint --staged
  language: python
  files: (^|/)\.claude/memory/
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
