"""Results as tables, and the page, the plots and the CSV files that are made from them."""
