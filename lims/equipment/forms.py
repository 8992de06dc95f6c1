from django import forms

from lims.equipment.models import Check, Equipment
from lims.pages.forms import DecimalCommaField, Form, fields_of


class NewEquipmentForm(Form):
    name, kind, model, serial = fields_of(Equipment, ["name", "kind", "model", "serial"]).values()


class CheckForm(Form):
    value = DecimalCommaField(widget=forms.TextInput({"inputmode": "decimal"}))
    note = fields_of(Check, ["note"])["note"]
