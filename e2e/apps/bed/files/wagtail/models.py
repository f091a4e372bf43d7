"""One kind of page, with a field for each of the editor's widgets."""

from django.db import models
from wagtail import blocks, fields
from wagtail.models import Page


class HomePage(Page):
    """The root that Wagtail's own migration makes."""


class Article(Page):
    date = models.DateField(blank=True, null=True)
    intro = fields.RichTextField(blank=True)
    photo = models.ForeignKey("wagtailimages.Image", models.SET_NULL, blank=True, null=True)
    body = fields.StreamField(
        [("heading", blocks.CharBlock()), ("paragraph", blocks.RichTextBlock())],
        blank=True,
    )

    content_panels = [*Page.content_panels, "date", "intro", "photo", "body"]
