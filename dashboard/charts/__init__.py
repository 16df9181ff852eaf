"""Data to Plotly figures and HTML. Nothing here uses Streamlit."""
