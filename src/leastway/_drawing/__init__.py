"""What the pictures and the page share. It needs no Matplotlib."""
