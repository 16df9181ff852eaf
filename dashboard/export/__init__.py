"""What users take away: tables, reports and scripts. Nothing here uses Streamlit."""
