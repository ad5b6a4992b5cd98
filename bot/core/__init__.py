"""What every feature shares: errors, config, names, paging, workers and drawing."""
