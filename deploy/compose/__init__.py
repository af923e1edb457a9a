"""What compose.yaml runs besides acrostream's own commands."""
