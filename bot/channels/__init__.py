"""Where customers write besides the widget: one interface, the code that all channels share, and an adapter each."""
