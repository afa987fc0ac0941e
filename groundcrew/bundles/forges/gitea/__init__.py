"""Pull requests on Gitea, and on Forgejo, which has its API."""
