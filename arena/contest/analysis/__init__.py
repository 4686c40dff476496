"""Says where a bot's winning chances go, by comparing its moves with the champion's."""
