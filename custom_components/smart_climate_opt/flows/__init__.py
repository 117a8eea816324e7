"""The dialogs: what each form holds, and the steps from one to the next."""
