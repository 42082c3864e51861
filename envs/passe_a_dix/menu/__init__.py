"""What a bot is offered: candidate commands, their forecasts and their features."""
