"""The acrostream command. Private: it may change in any release."""
