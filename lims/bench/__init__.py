"""Connected instruments: what their agents are told, and where what they send lands."""
