"""Import outputs and a judge's scores, or have a model score them."""

import streamlit as st

st.title("Bring the outputs")
