"""The engines that speak. Nothing outside this package knows any one of them."""
