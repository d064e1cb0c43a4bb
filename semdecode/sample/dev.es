Hola, queremos alquilar dos bicicletas.
¿Para cuántas horas necesitan las bicicletas?
Para todo el día, si no va a llover.
No se preocupe, esta semana hace buen tiempo.
Cada bicicleta cuesta doce euros por día.
Queremos ir al parque y a la playa.
Aquí tienen un mapa y las llaves.
¿A qué hora cierra la tienda?
La tienda cierra a las siete, pero pueden dejar las bicicletas en el hotel.
Muy bien, vamos a pagar con tarjeta.
Hola, quiero reservar una habitación para el sábado.
¿Para cuántas noches necesita la habitación?
Para dos noches, hasta el lunes.
Tenemos una habitación doble con vistas al mar.
¿El desayuno está incluido en el precio?
Sí, la habitación cuesta sesenta euros con el desayuno.
¿El hotel está lejos de la estación?
No, está a quince minutos a pie, al lado del museo.
Muy bien, quiero hacer la reserva ahora.
Necesito el número de su tarjeta de crédito.
Si quiere cambiar la reserva, puede llamar al hotel antes del viernes y no tiene que pagar más.
Hola, ¿el museo está abierto hoy?
Sí, pero cierra a las cinco.
Quiero entradas para dos adultos y tres niños.
La entrada para niños cuesta cuatro euros.
¿Hay una visita en inglés esta tarde?
Sí, la visita empieza a las tres en el primer piso.
¿Dónde podemos esperar al guía?
Pueden esperar en el banco, delante de la tienda.
¿Puedo llevar mi bolsa?
No, tiene que dejar la bolsa en recepción.
Camarero, ¿puede traerme la cuenta?
Por supuesto, son quince euros en total.
Perdone, creo que esta cuenta es de otra mesa.
Solo hemos pedido un café y un zumo de naranja.
Lo siento mucho, aquí tiene su cuenta.
¿Tiene cambio de veinte euros?
Sí, señora, aquí tiene el cambio.
¿Dónde está el baño, por favor?
El baño está al final de la terraza, a la izquierda.
Muchas gracias y buenas tardes.
Precaliente el horno a 220 grados y engrase una bandeja.
Lave las patatas, las zanahorias y un pimiento rojo.
Corte las verduras en trozos del mismo tamaño.
Mezcle el aceite de oliva con el romero y la sal.
Ponga las verduras en la bandeja y añada el aceite.
Hornee las verduras durante veinte minutos.
Dé la vuelta a las verduras con un tenedor.
Hornee hasta que las patatas estén doradas.
El tiempo de cocción depende del horno.
Sirva las verduras con pollo o con arroz.
Puede guardar el resto de las verduras en la nevera y hacer una sopa con un litro de caldo de pollo.
La tarta de queso es un postre muy sencillo.
Ponga las galletas en una bolsa y aplástelas con las manos.
Derrita la mantequilla y mézclela con las galletas.
Ponga la mezcla en un molde grande.
Bata el queso con la nata, los huevos y el azúcar.
Añada una cucharada de harina y una pizca de canela.
Vierta la mezcla sobre las galletas.
Hornee a 180 grados durante una hora.
Deje enfriar la tarta en el molde.
Cubra la tarta con mermelada antes de servir.
Puede usar cualquier tipo de pasta para esta ensalada.
Cueza la pasta en agua con sal durante diez minutos.
Escurra la pasta y déjela enfriar.
Mientras tanto, lave los tomates y las hojas de albahaca.
Corte el queso y el pepino en trozos pequeños.
Ponga todo en un bol grande con las aceitunas.
Bata el aceite con el vinagre y una cucharadita de miel.
Vierta la salsa sobre la pasta y remueva bien.
Puede guardar la ensalada en la nevera durante dos días.
Añada la albahaca en el último momento.
La tortilla de espinacas es una cena muy fácil.
Lave bien las hojas y séquelas con un paño.
Pique media cebolla y un diente de ajo.
Fría la cebolla a fuego medio hasta que esté dorada.
Añada las espinacas y cocine durante tres minutos.
Bata los huevos con el queso rallado en un bol.
Vierta los huevos en la sartén y baje el fuego.
Cuando la tortilla esté dorada, retire la sartén del fuego.
Deje reposar la tortilla durante cinco minutos.
Sirva la tortilla con una ensalada de tomate.
Una base de datos contiene una o varias tablas.
Cada tabla debe tener un nombre diferente.
Para crear una tabla, escriba el nombre y el tipo de cada campo.
El primer campo es obligatorio.
No se puede conectar con la base de datos.
Compruebe el nombre del servidor y la contraseña.
La tabla está bloqueada porque otro usuario está editando los datos.
Cree una copia de seguridad antes de eliminar una tabla.
¿Desea eliminar la tabla y todas sus filas?
La tabla se ha eliminado de la base de datos.
Puede añadir varias cuentas de correo a la aplicación.
Abra la configuración y haga clic en el botón verde.
Escriba la dirección de correo y la contraseña de la cuenta.
Si no aparece el servidor, escriba la dirección y el número de puerto.
No se puede conectar con el servidor de correo.
Compruebe la conexión de red e inténtelo de nuevo.
La descarga de los mensajes puede tardar unos minutos.
Cada cuenta aparece en la parte izquierda de la ventana.
La bandeja de entrada muestra los mensajes de todas las cuentas.
Puede eliminar una cuenta en cualquier momento.
Esta página explica cómo añadir una impresora de red.
Compruebe que el equipo está conectado a la red.
Se abre una ventana con la lista de dispositivos.
Seleccione la impresora y haga clic en Siguiente.
Si la impresora no aparece en la lista, escriba su dirección.
Necesita permiso del administrador para instalar un dispositivo.
Elija el tamaño del papel y guarde los cambios.
Ahora puede imprimir desde cualquier aplicación.
No se ha podido imprimir el documento.
Si el problema continúa, reinicie la impresora.
Si hay varias impresoras en la red, la ventana muestra el nombre y la dirección de cada dispositivo en una tabla.
Puede copiar una tabla de una hoja a un documento.
Abra los dos archivos en ventanas diferentes.
Seleccione las filas y las columnas que desea copiar.
Arrastre la tabla a la ventana del documento.
¿Desea conservar el formato original?
La tabla es demasiado grande para la página.
Puede ocultar una columna o cambiar el tamaño del texto.
Los cambios en el documento no afectan a la hoja.
Para deshacer el último cambio, abra el menú Editar.
Guarde el archivo antes de cerrar la ventana.
El grupo Nuvex perdió 50 millones de euros en el tercer trimestre.
Los ingresos cayeron un 8 % respecto al año anterior.
El tipo de cambio redujo el valor de las ventas en Asia.
Los resultados fueron peores de lo esperado.
La empresa anunció un plan para reducir los costes.
El plan incluye la venta de dos fábricas.
El director explicó las medidas en una carta a los trabajadores.
El grupo negocia un nuevo préstamo con los bancos.
Las acciones cerraron con una caída del 6 % en la bolsa de Madrid.
La empresa no pagará un dividendo este año.
Un banco extranjero anunció su entrada en el país.
El grupo comprará un pequeño banco por 300 millones de euros.
El banco tiene una red de 90 oficinas en el norte.
La operación necesita la aprobación del regulador.
El comprador ofrecerá cuentas sin comisiones.
También quiere crecer en el mercado de las hipotecas.
Los clientes recibirán una carta con los cambios en mayo.
Los sindicatos temen el cierre de muchas oficinas.
El director dijo que el banco creará 200 empleos.
Según los analistas, la compra aumentará la competencia en el sector.
El presidente del grupo, que anunció la operación el lunes, espera una decisión del banco central antes del verano.
El déficit público bajó al 4 % del PIB el año pasado.
Los ingresos por impuestos alcanzaron un nivel récord.
El gasto creció menos que la economía.
Sin embargo, el déficit sigue por encima del objetivo.
La subida de los tipos aumentó el coste de la deuda.
La Comisión Europea revisará las cuentas del país en junio.
El Gobierno pidió más tiempo para reducir la deuda.
El banco central recomienda un recorte del gasto.
La ministra rechazó una subida de los impuestos.
El Gobierno presentará el nuevo presupuesto en septiembre.
El desempleo subió por segundo mes consecutivo.
La economía perdió 100.000 empleos en septiembre.
La caída fue mayor en los hoteles y en las tiendas.
El sector de la tecnología creó 5.000 empleos.
La tasa de desempleo sigue por encima de la media europea.
Las empresas piden cambios en las normas.
Los sindicatos enviaron una carta al presidente del Gobierno.
La carta pide más ayudas para los jóvenes.
La ministra dijo que la reforma necesita más tiempo.
El banco central espera un aumento del empleo el próximo año.
