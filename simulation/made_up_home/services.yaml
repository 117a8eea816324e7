add_history:
set_up:
