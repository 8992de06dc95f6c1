from io import BytesIO

from cryptography import x509
from django.conf import settings
from pyhanko.pdf_utils.incremental_writer import IncrementalPdfFileWriter
from pyhanko.sign import PdfSignatureMetadata, SimpleSigner, sign_pdf
from pyhanko.sign.fields import MDPPerm, SigSeedSubFilter

from lims.certificates import self_signed
from lims.refusals import Damaged

VALID_DAYS = 20 * 365
FOR_SIGNING = x509.KeyUsage(
    digital_signature=True,
    content_commitment=True,
    key_encipherment=False,
    data_encipherment=False,
    key_agreement=False,
    key_cert_sign=False,
    crl_sign=False,
    encipher_only=False,
    decipher_only=False,
)


def sign(pdf: bytes, *, lab: str, signatory: str) -> bytes:
    """Certify the file with the lab's key (PAdES), allowing no change after."""
    pem = self_signed(settings.FOLDER.keys, "signing", lab, VALID_DAYS, FOR_SIGNING)
    signer = SimpleSigner.load(pem, pem)  # type: ignore[no-untyped-call]
    if signer is None:
        raise Damaged(f"The lab's signing key, {pem.name}, cannot be read.")
    details = PdfSignatureMetadata(
        field_name="Authorisation",
        name=signatory,
        reason="Authorised for issue",
        subfilter=SigSeedSubFilter.PADES,
        certify=True,
        docmdp_permissions=MDPPerm.NO_CHANGES,
    )
    signed: BytesIO = sign_pdf(IncrementalPdfFileWriter(BytesIO(pdf)), details, signer)
    return signed.getvalue()
