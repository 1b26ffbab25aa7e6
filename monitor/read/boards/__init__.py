"""Job boards. Each is a `Board` declared in vendors/, and read with the `json` kind's rows and paging."""

from monitor.read.boards.addresses import board_id, board_url, guessed_urls, is_vendor_host, listing_request
from monitor.read.boards.details import detail_request, read_detail
from monitor.read.boards.embeds import embedded_board
from monitor.read.boards.failures import explain_failure, fallback_request
from monitor.read.boards.listing import as_board, read_board

__all__ = [
    "as_board",
    "board_id",
    "board_url",
    "detail_request",
    "embedded_board",
    "explain_failure",
    "fallback_request",
    "guessed_urls",
    "is_vendor_host",
    "listing_request",
    "read_board",
    "read_detail",
]
