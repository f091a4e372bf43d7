"""A dashboard and a form. What the server was given is kept in filters.json and bookings.jsonl."""

import datetime
import json
import time
from pathlib import Path

import pandas as pd
import streamlit as st

PORTS = ["Bergen", "Bodø", "Oslo", "Tromsø"]


def query(ports, least, order):
    time.sleep(0.8)  # The slow database is part of the test: skeg has to wait for its answer.
    ships = pd.DataFrame(
        [(f"Ship {n}", PORTS[n % 4], n * 7 % 100) for n in range(120)],
        columns=["ship", "port", "tons"],
    )
    return ships[ships.port.isin(ports) & (ships.tons >= least)].sort_values(order)


st.title("Cargo desk")
with st.sidebar:
    filters = {
        "ports": st.multiselect("Ports", PORTS, ["Oslo"]),
        "least": st.slider("Least tons", 0, 100),
        "order": st.selectbox("Order by", ["ship", "tons"]),
    }
found = query(**filters)
Path("filters.json").write_text(json.dumps(filters))
st.metric("Ships", len(found))
shown = st.data_editor(found, hide_index=True)
Path("shown.csv").write_text(shown.to_csv(index=False))
st.download_button("Download CSV", shown.to_csv(index=False), "cargo.csv")

with st.form("booking"):
    booking = {
        "name": st.text_input("Name"),
        "crates": st.number_input("Crates", 0, 99),
        "day": str(st.date_input("Day", datetime.date(2027, 1, 1))),
        "kind": st.radio("Kind", ["Dry", "Cold"]),
        "insured": st.checkbox("Insured"),
    }
    manifest = st.file_uploader("Manifest")
    if st.form_submit_button("Book"):
        booking["manifest"] = manifest and manifest.getvalue().decode()
        with Path("bookings.jsonl").open("a") as bookings:
            print(json.dumps(booking), file=bookings)
        st.success(f"Booked for {booking['name']}")
