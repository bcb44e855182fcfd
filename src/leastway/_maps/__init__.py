"""What every kind of map shares: the questions, their options, threads and progress."""
