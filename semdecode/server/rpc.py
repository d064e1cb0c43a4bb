"""XML-RPC on the wire: the standard library's codec, without document types and with any text in a reply."""

import re
import xmlrpc.client
from collections.abc import Callable, Mapping
from typing import Any, NoReturn
from xml.parsers import expat

from moses_wrappers.errors import UserError

# The codes of xmlrpc-c, on which the Moses server is built.
BAD_REQUEST = -503
NO_SUCH_METHOD = -506

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def answer_call(translate: Callable[[Mapping[str, Any]], Mapping[str, object]], body: bytes) -> bytes:
    """The reply to a call of `translate`, or a fault that says what is wrong with the call."""
    try:
        method, parameters = _read_call(body)
        if method != "translate":
            return _written(xmlrpc.client.Fault(NO_SUCH_METHOD, f"there is no method {method!r:.60}; call translate"))
        if len(parameters) != 1 or not isinstance(parameters[0], dict):
            raise UserError('translate takes one struct, such as {"text": "la casa"}')
        return _written((dict(translate(parameters[0])),))
    except UserError as error:
        if error.file is not None:  # the model or a real Moses is at fault, not the call
            raise
        return _written(xmlrpc.client.Fault(BAD_REQUEST, error.message))


def _read_call(body: bytes) -> tuple[str | None, tuple[object, ...]]:
    reader = xmlrpc.client.Unmarshaller(use_builtin_types=True)
    reader.xml("", None)  # expat has decoded the text already
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = _refuse_document_type
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler = reader.data
    try:
        parser.Parse(body, True)
        return reader.getmethodname(), reader.close()
    except expat.ExpatError as error:
        remedy = "send UTF-8, and control characters as JSON, since XML has no place for them"
        raise UserError(f"the request is not well-formed XML ({error}); {remedy}") from None
    except (xmlrpc.client.Error, ValueError, TypeError, LookupError, ArithmeticError):
        raise UserError("the request is not an XML-RPC call; send a methodCall with one struct") from None


def _refuse_document_type(*declaration: object) -> NoReturn:
    """Only there can entities be declared, which might expand without bound or name files."""
    raise UserError("the request has a DOCTYPE, which XML-RPC does not allow; leave it and its entities out")


def _written(reply: tuple[Any] | xmlrpc.client.Fault) -> bytes:
    text = xmlrpc.client.dumps(reply, methodresponse=True)
    return _NOT_IN_XML.sub("\ufffd", text).replace("\r", "&#13;").encode()  # a parser would turn a bare CR into LF
