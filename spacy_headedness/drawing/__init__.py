"""Pictures of headed trees."""
