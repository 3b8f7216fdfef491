"""`python -m unsupervised` is the same as the `unsupervised` command."""

from unsupervised.course.cli import main

main()
