"""What limits a platform, found by running it again with one resource relieved at a time."""
