"""The acrostream command."""
