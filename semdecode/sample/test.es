Buenas tardes, tenemos una reserva a nombre de Luis García.
Sí, señor, su mesa está en la terraza.
¿Tienen la carta en inglés?
Sí, aquí tiene la carta.
Mi mujer quiere la sopa de pescado.
Quiero la carne con patatas y una ensalada.
¿Quieren beber vino o agua?
Una botella de vino blanco, por favor.
¿Podemos pagar la cuenta con tarjeta de crédito?
Lo siento, hoy solo pueden pagar en efectivo.
Buenos días, ¿a qué hora sale el autobús a Valencia?
El próximo autobús sale a las tres.
¿Es un autobús directo?
Sí, y el viaje dura cuatro horas.
Quiero un billete de ida y vuelta, por favor.
Son cuarenta euros, pero hay un descuento para estudiantes.
¿Puedo llevar una maleta grande?
Sí, el equipaje está incluido en el precio del billete.
¿Dónde puedo comer algo antes del viaje?
Hay una cafetería a la derecha, cerca de la salida.
Si no tiene mucho tiempo, también puede comprar pan y fruta en la tienda de la estación (al lado del ascensor).
Buenos días, tengo un problema con el coche.
¿Dónde está el coche ahora?
Está en el centro, delante de la oficina de turismo.
La llave no funciona y no puedo abrir el coche.
No se preocupe, podemos enviar otro coche.
¿Cuánto tiempo tengo que esperar?
Treinta minutos, porque hay mucho tráfico.
Mi vuelo sale a las dos y mi equipaje está en el coche.
Entonces voy a enviar a alguien con otra llave.
Gracias, voy a esperar en la plaza.
Esta sopa de pescado es para seis personas.
Limpie el pescado y córtelo en trozos grandes.
Pele las gambas y póngalas en un plato.
Pique una cebolla, un puerro y dos dientes de ajo.
Fría las verduras en una olla hasta que estén blandas.
Añada un vaso de vino blanco y una hoja de laurel.
Vierta el caldo y cocine a fuego medio durante quince minutos.
Añada el pescado y las gambas, y baje el fuego.
Pruebe el caldo y añada sal y pimienta.
Sirva la sopa con un poco de perejil.
Para esta receta necesita un pollo pequeño y 100 gramos de almendras.
Ponga el pollo sobre la tabla y retire la piel.
Corte el pollo en ocho trozos.
Pase los trozos por la harina.
Fría el pollo cinco minutos por cada lado.
Triture las almendras con el ajo y un vaso de caldo.
Vierta la salsa sobre el pollo y tape la sartén.
Cocine a fuego lento y remueva de vez en cuando.
Si la salsa está muy espesa, añada más caldo.
Sirva el pollo con arroz blanco.
También puede hacer esta receta con pescado blanco, pero el tiempo de cocción depende del tamaño de los trozos (unos diez minutos).
Lave cuatro manzanas y séquelas con papel de cocina.
Retire las semillas con un cuchillo pequeño.
Pique las almendras sobre una tabla de madera.
Mezcle la mantequilla con las almendras, la miel y la canela.
Rellene las manzanas con una cucharada de la mezcla.
Ponga las manzanas en una fuente con medio vaso de agua.
Hornee las manzanas hasta que estén blandas (unos cuarenta minutos).
El tiempo de cocción depende del tamaño de la fruta.
Saque la fuente del horno y espolvoree un poco de azúcar.
Sirva el postre con nata y unas hojas de menta.
Esta página explica cómo exportar una hoja.
Abra el libro y seleccione la hoja que desea exportar.
Elija el tipo de archivo en la nueva ventana.
Un archivo de texto no puede contener imágenes.
El programa guarda el valor de cada celda en lugar de la fórmula.
Seleccione una carpeta y haga clic en Guardar.
Si la hoja es muy grande, la acción puede tardar varios minutos.
No se ha podido crear el archivo.
Compruebe que hay espacio suficiente en el disco.
Ahora puede importar los datos en otro programa.
Use las carpetas para organizar sus archivos.
Para crear una carpeta, haga clic en Nuevo.
El nombre de la carpeta debe tener al menos tres caracteres.
Ya existe una carpeta con este nombre.
Para mover un archivo, arrástrelo a otra carpeta.
Puede seleccionar varios archivos al mismo tiempo.
También puede ordenar los archivos por nombre, por tipo o por fecha.
No tiene permiso para mover este archivo.
¿Desea eliminar la carpeta y todos sus archivos?
Los archivos eliminados aparecen en la papelera.
Si elimina una carpeta que contiene archivos de otros usuarios, el sistema envía un mensaje al propietario de cada archivo.
La lista de contactos contiene una entrada para cada persona.
Para añadir un contacto, escriba el nombre y el número de teléfono.
El número de teléfono no es válido.
Puede añadir una imagen a cada entrada.
Use el campo de búsqueda para buscar un contacto.
Haga doble clic en el nombre para editar los detalles.
También puede importar los contactos desde otra cuenta.
Ya existe una entrada con el mismo número.
¿Desea reemplazar la entrada anterior?
La aplicación guarda una copia de seguridad en el servidor.
El banco central bajó los tipos de interés al 3 %.
Es el primer recorte en cuatro años.
La decisión sorprendió a los inversores.
El presidente dijo que la economía sigue débil.
La inflación está en su nivel más bajo desde enero.
Las empresas pagarán menos por sus préstamos.
Los bancos reducirán el interés de las cuentas de ahorro.
La bolsa subió un 2 % después del anuncio.
Sin embargo, la moneda cayó frente al euro.
Los economistas esperan otro recorte antes del verano.
Las ventas de coches crecieron un 11 % en marzo.
Fue el mejor mes para el sector desde la crisis.
Las ayudas del Gobierno impulsaron la demanda.
Los bancos también concedieron más préstamos a las familias.
Las exportaciones aumentaron gracias al tipo de cambio.
El fabricante de coches Torvia invertirá 400 millones de euros en una nueva fábrica.
El proyecto creará 3.000 empleos en dos años.
Las acciones del grupo subieron un 5 % el martes.
Sin embargo, las empresas temen una subida de los costes.
El plan de ayudas termina en diciembre.
Las bolsas europeas cayeron el viernes por los datos de inflación.
Los inversores temen otra subida de los tipos de interés.
La bolsa de Londres perdió un 2 %.
Las empresas de transporte registraron las mayores pérdidas.
El precio del petróleo subió por la caída de las reservas.
Los fondos vendieron acciones y compraron bonos.
Solo los bancos cerraron la semana con ganancias.
El dólar alcanzó su nivel más alto desde noviembre.
La próxima reunión de la Reserva Federal será el miércoles.
Algunos analistas esperan una recuperación de la bolsa en enero.
Según un informe, la subida del precio de la energía reducirá los beneficios de las empresas europeas y el consumo de las familias.
