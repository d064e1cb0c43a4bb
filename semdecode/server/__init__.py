"""Translation over HTTP: the XML-RPC interface of the Moses server, and JSON."""
