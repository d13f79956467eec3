"""What the boards, the explorer and the editor are made from."""
