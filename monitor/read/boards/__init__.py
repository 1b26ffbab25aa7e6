"""Job boards. Each is a `Board` in a module of its own, read by the `json` kind's machinery."""

from monitor.read.boards.addresses import board_id, listing_request
from monitor.read.boards.embeds import embedded_board
from monitor.read.boards.listing import explain_failure, read_board, read_detail

__all__ = ["board_id", "embedded_board", "explain_failure", "listing_request", "read_board", "read_detail"]
