"""What schedules and jobs share: finding what is due, running it, and recording the outcome."""
