"""One model-written test set in each format."""

SOURCE = ["AT&T sube un 0 %.", "Si a < b, b > a.", "El gato come."]
FIRST = ["AT&T rises 0 %.", "If a < b, b > a.", "The cat eats."]
SECOND = ["AT&T is up by 0 %.", "When a < b, b > a.", "The cat is eating."]
DOCS = ["news/1?a&b", "news/1?a&b", "pets"]

SGML_SOURCE = """<srcset setid="toy" srclang="any">
<doc docid="news/1?a&b" genre="news" origlang="es">
<h1>
<seg id="1">AT&T sube un 0 %.</seg>
</h1>
<p>
<seg id="2"> Si a < b,
 b &gt; a. </seg>
</p>
</doc>
<DOC DocID="pets">
<SEG id=1>El gato come.</SEG>
</DOC>
</srcset>
"""

SGML_REFERENCES = """<refset trglang="en" setid="toy" srclang="any">
<doc sysid="A" docid="news/1?a&b"><seg id="1">AT&T rises 0 %.</seg><seg id="2">If a < b, b > a.</seg></doc>
<doc sysid="A" docid="pets"><seg id="1">The cat eats.</seg></doc>
<doc sysid="B" docid="pets"><seg id="1">The cat is eating.</seg></doc>
<doc sysid="B" docid="news/1?a&b"><seg id="1">AT&amp;T is up by 0 %.</seg><seg id="2">When a < b, b > a.</seg></doc>
</refset>
"""

WMT_XML = """<?xml version='1.0' encoding='utf-8'?>
<dataset id="toy"><collection id="general">
  <doc id="news/1?a&amp;b" origlang="es">
    <src lang="es"><p><seg id="1">AT&amp;T sube un 0 %.</seg><seg id="2"><![CDATA[Si a < b, b > a.]]></seg></p></src>
    <ref lang="en" translator="A"><seg id="1">AT&amp;T rises 0 %.</seg><seg id="2">If a &lt; b, b > a.</seg></ref>
    <ref lang="en" translator="B">
      <p><seg id="1">AT&amp;T is up by 0 %.</seg><seg id="2">When a &lt; b, b > a.</seg></p>
    </ref>
  </doc>
  <doc id="pets" origlang="es">
    <src lang="es"><p><seg id="1">El gato <!-- negro -->come.</seg></p></src>
    <ref lang="en" translator="A"><p><seg id="1">The cat eats.</seg></p></ref>
    <ref lang="en" translator="B"><p><seg id="1">The cat is eating.</seg></p></ref>
  </doc>
</collection></dataset>
"""

NIST_XML_SOURCE = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE mteval SYSTEM "mteval-xml-v1.3.dtd">
<mteval><srcset setid="toy" srclang="es">
<doc docid="news/1?a&amp;b"><seg id="1">AT&amp;T sube un 0 %.</seg><seg id="2">Si a &lt; b, b > a.</seg></doc>
<doc docid="pets"><seg id="1">El gato come.</seg></doc>
</srcset></mteval>
"""

SOURCES = {"sgml": SGML_SOURCE, "wmt": WMT_XML, "nist": NIST_XML_SOURCE, "plain": "\n".join(SOURCE)}


def save(folder, name, content):
    (folder / name).write_bytes((content if isinstance(content, str) else "\n".join([*content, ""])).encode())
    return folder / name
