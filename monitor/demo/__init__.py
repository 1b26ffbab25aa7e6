"""The made-up sites of `monitor demo`: a small one for the terminal, and a town for the web page."""
