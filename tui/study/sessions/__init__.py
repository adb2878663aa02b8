"""Sessions, drafts and their derived views: what each file says."""
