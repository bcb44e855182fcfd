"""What every kind of map shares: its snapshot, and the questions that are put to one."""
