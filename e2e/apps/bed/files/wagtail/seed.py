"""Makes the database, the account named by the arguments, and five articles."""

import os
import sys

import django
from django.apps import apps
from django.contrib.auth import get_user_model
from django.core.management import call_command

os.environ["DJANGO_SETTINGS_MODULE"] = "port.settings.dev"
django.setup()
call_command("makemigrations", "home")
call_command("migrate")

name, password = sys.argv[1:]
get_user_model().objects.create_superuser(name, f"{name}@example.test", password)

home = apps.get_model("home.HomePage").objects.get()
article = apps.get_model("home.Article")
titles = [f"Tide table {year}" for year in (2024, 2025, 2026)] + ["Ferry times", "Old notice"]
for title in titles:
    intro = "<p>Boats sail on the hour.</p><p>Pay <b>before</b> boarding.</p>"
    home.add_child(instance=article(title=title, intro=intro))
