"""Where things lie: hex layouts, transforms, reference systems and sizes on the ground."""
