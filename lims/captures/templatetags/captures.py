from django import template

from lims.captures.doubts import doubts_about
from lims.captures.queries import HANDLERS, pictures_of
from lims.lab.models import User

register = template.Library()
register.simple_tag(pictures_of)
register.simple_tag(doubts_about)


@register.filter
def handles_files(user: User) -> bool:
    return user.holds(*HANDLERS)
