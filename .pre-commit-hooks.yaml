- id: studydesk-lint
  name: studydesk lint
  description: Stops a commit when a store holds a secret or another blocker.
  entry: studydesk -C . lint --repository
  language: python
  pass_filenames: false
  always_run: true
