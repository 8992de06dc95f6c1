from django import template

from lims.captures.queries import HANDLERS, pictures_of
from lims.lab.models import User

register = template.Library()
register.simple_tag(pictures_of)


@register.filter
def handles_files(user: User) -> bool:
    return user.holds(*HANDLERS)
