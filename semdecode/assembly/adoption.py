"""Taking an existing Moses model as a path of a system. Its files are copied, so that the system can be moved."""

from pathlib import Path

from moses_wrappers.config import read_config
from moses_wrappers.errors import UserError
from moses_wrappers.feature_lines import locate, stored_as
from moses_wrappers.ini_writer import edited_ini, ini_with_weights
from moses_wrappers.io_options import InputType, read_input_options
from moses_wrappers.settings import read_settings, read_text
from semdecode.assembly.fitting import write_ini
from semdecode.assembly.workshop import Workshop
from semdecode.folder.choice import path_of
from semdecode.folder.export import copy_model_file, file_names
from semdecode.folder.layout import named_files
from semdecode.folder.manifest import SearchPath
from semdecode.folder.parts import INI, Facts
from semdecode.storage.digests import content_digest
from semdecode.storage.inventory import files_in


def check_adoptable(ini: Path, path: SearchPath, by_moses: bool) -> None:
    settings = read_settings(["-f", str(ini.absolute())])
    if (other := path_of(settings)) != path:
        raise UserError(f"is a {other} model, by its [search-algorithm]; give it with --{other}-ini", ini)
    if read_input_options(settings).kind not in (InputType.TEXT, InputType.TREE):
        raise UserError("takes lattices or confusion networks, but a system takes text; remove [inputtype]", ini)
    if not by_moses:
        read_config(["-f", str(ini.absolute())])
    ini_with_weights(ini, {})
    for name in named_files(ini):
        if not stored_as(locate(name, ini)):
            raise UserError(f"there is no file {name} in the working directory or beside the ini", ini)


def adopt(workshop: Workshop, ini: Path, path: SearchPath) -> str:
    """Copy a model into a part, and return its ini for use in other parts."""
    names = file_names(named_files(ini))

    def build(folder: Path) -> Facts:
        for name, short in names.items():
            copy_model_file(locate(name, ini), folder / short)
        write_ini(folder / INI, edited_ini(ini, {}, names.__getitem__))
        return {"adopted_files": list(names.values())}

    inputs = {"ini": read_text(ini), "files": [_digests(locate(name, ini)) for name in names]}
    part = workshop.step(f"{path}-tables", inputs, build)
    return edited_ini(part.ini, {}, part.link)


def _digests(stem: Path) -> list[str]:
    files = ((suffix, path) for suffix in stored_as(stem) for path in files_in(Path(f"{stem}{suffix}")))
    return [suffix + content_digest(path) for suffix, path in files]
