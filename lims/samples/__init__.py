"""What arrives at the lab: clients, their requests, fabrics and samples."""
