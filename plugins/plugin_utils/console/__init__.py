"""What the callback `progress` shows."""
