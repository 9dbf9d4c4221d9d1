"""What is known of the primary databases, as plain data that the settings and the builder share."""
