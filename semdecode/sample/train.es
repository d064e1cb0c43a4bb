Buenas tardes, tengo una reserva para esta noche.
¿A nombre de quién está la reserva?
La reserva está a nombre de Ana García.
Es una habitación doble para tres noches, ¿verdad?
Sí, con el desayuno incluido.
¿Puedo ver su pasaporte, por favor?
Aquí tiene mi pasaporte y mi tarjeta de crédito.
Su habitación está en el segundo piso, al lado del ascensor.
¿A qué hora empieza el desayuno?
El desayuno empieza a las siete en el restaurante del hotel.
Si quiere cenar en el hotel, puede reservar una mesa en recepción, pero el restaurante cierra a las once.
Buenas noches, ¿tienen una mesa para dos personas?
Sí, tenemos una mesa libre al lado de la ventana.
¿Puede traernos la carta, por favor?
Aquí tienen la carta y la lista de vinos.
¿Cuál es el plato del día?
El plato del día es pescado con patatas.
Quiero el pescado, y mi marido quiere el pollo.
¿Qué quieren beber con la cena?
Una botella de agua y dos copas de vino blanco.
¿Puede traernos la cuenta con el café?
Buenos días, quiero un billete para Madrid.
¿Quiere viajar hoy o mañana?
Quiero viajar hoy, en el próximo tren.
El próximo tren sale a las diez y llega a las dos.
¿Cuánto cuesta un billete de ida y vuelta?
El billete de ida y vuelta cuesta sesenta euros.
¿Puedo pagar con tarjeta de crédito?
Sí, puede pagar con tarjeta o en efectivo.
¿De qué andén sale el tren?
El tren sale del andén número cuatro.
El andén está al final de la estación (al lado de la cafetería), y puede esperar allí con su equipaje.
Perdone, ¿dónde está el museo de la ciudad?
El museo está en la plaza, al lado de la catedral.
¿Está muy lejos de aquí?
No, está a diez minutos a pie.
Siga por esta calle y gire a la derecha después del puente.
¿Sabe cuánto cuesta la entrada?
La entrada cuesta ocho euros, pero los niños no pagan.
¿A qué hora cierra el museo?
Creo que cierra a las seis.
Muchas gracias por su ayuda.
Hola, tengo un problema con mi habitación.
¿Cuál es el número de su habitación?
Estoy en la habitación doce, en el primer piso.
La ducha no funciona y no hay agua caliente.
Lo siento mucho, señora.
También hay mucho ruido en la calle.
¿Tienen otra habitación más tranquila?
Tenemos una habitación libre con vistas al jardín.
¿Puede ayudarme con las maletas?
Por supuesto, aquí tiene la nueva llave.
Buenos días, ¿está libre este taxi?
Sí, señor, ¿adónde quiere ir?
Tengo que ir al aeropuerto.
¿A qué hora sale su vuelo?
Mi vuelo sale a las once y no tengo mucho tiempo.
No se preocupe, hoy no hay mucho tráfico.
¿Cuánto cuesta el viaje al aeropuerto?
Cuesta veinte euros con el equipaje.
¿Tiene cambio de cincuenta euros?
Sí, aquí tiene el cambio y el recibo.
¿Qué tiempo hace hoy en la playa?
Hace buen tiempo, pero el agua está fría.
¿Va a llover esta tarde?
No, pero creo que va a llover mañana.
Entonces vamos a la playa hoy.
¿Hay un autobús desde el hotel?
Sí, el autobús sale cada veinte minutos.
La parada está delante del hotel, al lado de un banco verde.
¿Podemos llevar las toallas de la habitación?
No, pero hay toallas para la playa en recepción.
Si hace mal tiempo mañana, podemos visitar el museo de la ciudad y comer en un restaurante del centro.
Buenos días, quiero pagar la cuenta.
¿Tiene la llave de la habitación?
Sí, la llave está en mi bolsa.
Aquí tiene la cuenta: dos noches y una cena.
Creo que hay un error en la cuenta.
No hemos pedido una botella de vino.
Lo siento, el vino es de otra habitación.
¿Podemos dejar las maletas aquí hasta las cinco?
Por supuesto, pueden dejar el equipaje en recepción.
Gracias, el hotel es muy bonito.
¿Puedo ver su billete y su pasaporte?
Sí, aquí tiene los dos.
¿Cuántas maletas tiene?
Tengo una maleta grande y una bolsa pequeña.
Puede llevar la bolsa en el avión.
¿Hay un asiento libre al lado de mi mujer?
Sí, hay dos asientos cerca de la salida.
El vuelo a Barcelona sale de la puerta nueve.
¿Tenemos tiempo para comer algo?
Sí, el vuelo tiene un retraso de treinta minutos.
Hola, quiero un café con leche, por favor.
¿Quiere comer algo con el café?
¿Qué tienen para el desayuno?
Tenemos pan con tomate, huevos y fruta.
Quiero pan con tomate y un zumo de naranja.
¿Puedo sentarme en la terraza?
Sí, hay una mesa libre a la izquierda.
La cuenta, por favor.
Son seis euros en total.
Aquí tiene, y quédese con el cambio.
Quiero dos entradas para el concierto de esta noche.
Lo siento, no hay entradas para hoy.
¿Hay otro concierto esta semana?
Sí, hay un concierto el sábado a las nueve.
¿Cuánto cuestan las entradas?
Cada entrada cuesta quince euros.
¿Hay un descuento para estudiantes?
Sí, la entrada para estudiantes cuesta diez euros.
¿Dónde está la entrada del teatro?
El teatro está al final de esta calle, a la derecha.
Perdone, he perdido mi maleta.
¿Cuál es el número de su vuelo?
No lo sé, pero es el vuelo de Londres.
¿De qué color es la maleta?
Es una maleta azul con mi nombre y mi dirección.
Su maleta está todavía en el aeropuerto de Londres.
¿Cuándo llega el próximo vuelo?
El próximo vuelo llega mañana por la mañana.
Podemos enviar la maleta a su hotel.
Gracias, aquí tiene la dirección del hotel y mi número de teléfono.
Buenas tardes, quiero alquilar un coche.
¿Para cuántos días necesita el coche?
Necesito un coche pequeño para cinco días.
Este coche cuesta cuarenta euros por día.
¿El seguro está incluido en el precio?
Sí, pero tiene que pagar la gasolina.
¿Puedo dejar el coche en el aeropuerto?
Sí, tenemos una oficina cerca de la salida.
¿Tiene un mapa de la ciudad?
Hay un mapa en el coche, debajo del asiento.
Si tiene un problema con el coche, puede llamar a la oficina del aeropuerto, que está abierta toda la noche.
Hola, quiero reservar una mesa para el viernes.
¿Para cuántas personas es la reserva?
Para cuatro adultos y dos niños.
¿A qué hora quieren cenar?
Queremos cenar a las ocho, si es posible.
Lo siento, el restaurante abre a las nueve.
¿Tienen una carta para niños?
Sí, y también tenemos una carta en inglés.
Entonces queremos una mesa en la terraza, si hace buen tiempo.
Muy bien, necesito su nombre y su número de teléfono.
Perdone, ¿este tren va a Sevilla?
No, este tren va a Valencia.
El tren a Sevilla sale del andén número dos.
¿Tengo que cambiar de tren?
No, es un tren directo.
¿Cuánto dura el viaje?
El viaje dura tres horas.
¿Hay una cafetería en el tren?
Sí, pero la cafetería de la estación es más barata.
Puede esperar en ese banco hasta las cuatro.
Buenas noches, ¿tienen una habitación libre?
¿Quiere una habitación individual o doble?
Quiero una habitación individual con baño.
Tenemos una habitación pequeña en el tercer piso.
¿Cuánto cuesta la habitación por noche?
Cuesta cincuenta euros, pero el desayuno no está incluido.
¿Puedo ver la habitación antes de pagar?
Por supuesto, el ascensor está a la izquierda.
¿A qué hora tengo que dejar la habitación?
Tiene que dejar la habitación antes de las doce.
Buenos días, ¿es esta la oficina de turismo?
Sí, ¿en qué puedo ayudarle?
¿Qué podemos visitar en dos días?
Pueden visitar la catedral, el castillo y el mercado.
¿El castillo está lejos del centro?
Sí, pero hay un autobús desde la plaza.
¿Dónde podemos comprar las entradas?
Pueden comprar las entradas aquí o en el castillo.
¿El mercado está abierto el domingo?
No, el mercado está cerrado el domingo y el lunes.
La entrada del castillo cuesta diez euros (cinco para los niños), y la visita del jardín está incluida en el precio.
Camarero, esta sopa está fría.
Lo siento, señor, ¿quiere otro plato?
Sí, ¿puedo ver la carta otra vez?
El arroz con pollo está muy bueno hoy.
No como carne, pero me gusta el pescado.
También tenemos una ensalada con queso.
Quiero la ensalada y un poco de pan.
¿Quiere otra copa de vino?
No, gracias, solo un vaso de agua.
La sopa no está en la cuenta, por supuesto.
Perdone, ¿hay una farmacia cerca de aquí?
Hay una farmacia delante de la estación.
Mi hijo está enfermo y necesita un médico.
El hospital está a cinco minutos en taxi.
¿Puede llamar a un taxi, por favor?
Sí, el taxi llega en diez minutos.
¿Sabe si el médico habla inglés?
Creo que sí, no se preocupe.
Tiene que llevar el pasaporte y la tarjeta del seguro.
Gracias, vamos a esperar en la calle.
Hola, ¿cuánto cuesta esta camisa?
La camisa azul cuesta treinta euros.
Es muy bonita, pero es un poco cara.
Esta camisa blanca es más barata.
Me gusta mucho el color.
Quiero comprar un regalo para mi hijo.
¿Quiere pagar en efectivo o con tarjeta?
Voy a pagar en efectivo.
¿Necesita una bolsa para el regalo?
Sí, una bolsa grande y el recibo, por favor.
Buenos días, quiero cambiar mi reserva.
¿Tiene el número de la reserva?
No, pero está a nombre de Luis Pérez.
Tiene una habitación doble para el jueves.
Vamos a llegar el viernes porque no hay vuelos el jueves.
No hay problema, el precio es el mismo.
También necesitamos una cama para nuestro hijo.
La cama cuesta quince euros por noche.
¿Podemos llegar después de las once?
Sí, la recepción está abierta toda la noche.
¿Este autobús va al centro de la ciudad?
Sí, va a la plaza y a la estación.
¿Puedo comprar el billete en el autobús?
Sí, el billete cuesta dos euros.
Lo siento, solo tengo veinte euros.
No tengo cambio, pero puede pagar con tarjeta.
¿Dónde tengo que bajar para ir a la catedral?
Tiene que bajar en la próxima parada.
¿A qué hora sale el último autobús?
El último autobús sale de la plaza a las once.
Quiero dos billetes para el barco a la isla.
El barco no sale hoy porque hace mal tiempo.
¿Qué tiempo va a hacer mañana?
Mañana va a hacer buen tiempo.
¿A qué hora sale el primer barco?
El primer barco sale del puerto a las ocho.
¿Hay un restaurante en la isla?
Sí, hay un restaurante pequeño cerca de la playa.
¿Necesitamos una reserva para comer allí?
No, pero tienen que pagar en efectivo.
El último barco sale de la isla a las siete, y tienen que estar en el puerto quince minutos antes.
Perdone, creo que este es mi asiento.
¿Cuál es el número de su asiento?
Tengo el número quince, al lado de la puerta.
Lo siento, mi asiento está a la derecha.
¿Puedo dejar mi bolsa aquí?
Sí, puede dejar la bolsa debajo de la mesa.
¿Sabe a qué hora llegamos a Barcelona?
Llegamos a las siete, si no hay retraso.
¿Es su primer viaje a España?
No, mi mujer es de Valencia.
¿El hotel tiene piscina?
Sí, la piscina está en el jardín.
¿A qué hora abre la piscina?
Abre a las diez y cierra a las ocho.
Necesitamos dos toallas para los niños.
Las toallas están en el banco, al lado de la ducha.
¿Podemos comer en el jardín?
Sí, el camarero tiene la carta de la cafetería.
¿Tenemos que pagar ahora?
No, pueden pagar la cuenta el último día.
¿Quieren ver la carta de postres?
Sí, ¿qué postre nos recomienda?
La tarta de queso está muy buena.
Queremos una tarta de queso y un helado.
¿Quieren un café después del postre?
No tenemos tiempo, porque el concierto empieza a las diez.
Aquí tienen el postre y la cuenta.
¿El servicio está incluido en la cuenta?
Sí, señora, todo está incluido.
Muchas gracias por la cena.
He perdido el tren de las nueve.
¿Puedo cambiar mi billete?
Sí, pero tiene que pagar cinco euros.
¿Cuándo sale el próximo tren a Madrid?
Hay un tren directo a las doce.
¿Dónde puedo dejar el equipaje?
Hay una oficina al final del andén.
¿Tengo tiempo para visitar el centro?
Sí, el centro está muy cerca de la estación.
Aquí tiene su nuevo billete, y buen viaje.
Perdone, ¿dónde puedo cambiar dinero?
Hay una oficina de cambio en la plaza.
¿Sabe si está abierta ahora?
Creo que abre a las cuatro.
También quiero enviar una postal a Londres.
Puede comprar sellos en la tienda del hotel.
¿Puede repetir más despacio, por favor?
No hablo muy bien español.
La tienda está a la derecha, delante del ascensor.
Gracias, ahora lo entiendo.
Buenas noches, la llave de mi habitación no funciona.
No puedo abrir la puerta.
Lo siento, señor, aquí tiene otra llave.
La habitación también está muy fría.
¿La ventana del baño está abierta?
Sí, y no puedo cerrar esa ventana.
Voy a enviar a alguien ahora.
¿Puede traerme una manta y una botella de agua?
Por supuesto, ¿necesita algo más?
Sí, necesito un taxi mañana a las seis.
Hola, queremos visitar el castillo.
La próxima visita empieza en quince minutos.
¿La visita es en inglés o en español?
Es en español, pero el guía también habla inglés.
¿Cuánto dura la visita?
La visita dura dos horas y el jardín está incluido.
Queremos tres entradas, por favor.
Tienen que dejar las bolsas aquí.
¿Podemos hacer fotos en el castillo?
Sí, pueden hacer fotos con el teléfono.
Buenas tardes, he perdido mi bolsa en el parque.
¿Qué hay en la bolsa?
Mi pasaporte, mi teléfono y un poco de dinero.
¿De qué color es su bolsa?
Es una bolsa verde, no muy grande.
Creo que está en un banco, cerca del puente.
No se preocupe, tenemos su bolsa en la oficina.
¿Puede repetir su nombre, por favor?
Me llamo Ana Pérez y soy de Sevilla.
Aquí tiene su bolsa, señora.
¿Qué restaurante nos recomienda para esta noche?
Hay un restaurante muy bueno en el puerto.
¿Es un restaurante caro?
No, la cena cuesta veinte euros por persona.
¿Podemos ir a pie desde el hotel?
Sí, el puerto está al final de la playa.
¿Puede hacer una reserva para las nueve?
Por supuesto, voy a llamar ahora.
Queremos una mesa tranquila con vistas al mar.
Muy bien, tienen una reserva para dos personas.
¿Por qué no sale nuestro vuelo?
El avión está todavía en Madrid porque hace mal tiempo.
¿Cuánto tiempo tenemos que esperar?
El vuelo tiene un retraso de cuatro horas.
¿Hay otro vuelo esta tarde?
Sí, pero solo hay un asiento libre.
Entonces queremos viajar mañana por la mañana.
Puedo reservar una habitación en el hotel del aeropuerto.
¿Tenemos que pagar la habitación?
No, el hotel y la cena están incluidos.
El autobús del hotel sale cada treinta minutos, y la parada está a la derecha de la salida del aeropuerto.
Perdone, ¿cómo puedo ir a la estación?
Puede ir a pie o en metro.
Tengo dos maletas y no quiero ir a pie.
Entonces siga por esta calle hasta el parque.
Gire a la izquierda después del mercado.
El metro está delante de la farmacia.
¿Cuántas paradas hay hasta la estación?
Solo hay tres paradas.
¿Dónde puedo comprar un billete?
Puede comprar el billete al lado del ascensor.
¿Qué tiempo hace en la isla esta semana?
Hace mal tiempo y creo que va a llover el domingo.
Entonces queremos cambiar los billetes del barco.
Pueden cambiar los billetes en la oficina del puerto.
¿Qué podemos hacer en la ciudad?
Hay un concierto en la catedral el viernes.
¿Tenemos que reservar las entradas?
Sí, puedo hacer la reserva por teléfono.
Queremos cenar en el hotel después del concierto.
No hay problema, el restaurante está abierto hasta las doce.
Esta tortilla de patatas es para cuatro personas.
Pele las patatas y la cebolla.
Corte las patatas en rodajas finas.
Caliente el aceite de oliva en una sartén grande.
Fría las patatas a fuego lento durante veinte minutos.
Bata los huevos en un bol con una pizca de sal.
Escurra las patatas y mézclelas con los huevos.
Vierta la mezcla en la sartén y cocine durante cinco minutos.
Dé la vuelta a la tortilla con un plato.
Sirva la tortilla caliente o fría.
La sopa de tomate es una receta muy fácil.
Lave los tomates y córtelos en trozos.
Pique la cebolla y dos dientes de ajo.
Caliente dos cucharadas de aceite en una olla.
Fría la cebolla hasta que esté blanda.
Añada los tomates, el caldo y una hoja de laurel.
Tape la olla y cocine a fuego lento durante media hora.
Retire la hoja de laurel y triture la sopa.
Añada sal y pimienta al gusto.
Sirva la sopa con unas hojas de albahaca.
Precaliente el horno a 200 grados.
Seque el pollo con papel de cocina.
Mezcle el aceite, el ajo y el zumo de un limón.
Ponga el pollo en una fuente con las patatas.
Vierta la mezcla sobre el pollo.
Añada un vaso de vino blanco y un poco de romero.
Hornee el pollo durante una hora.
El tiempo de cocción depende del tamaño del pollo.
Deje reposar el pollo sobre una tabla durante diez minutos.
Corte el pollo en trozos y sírvalo con la salsa.
Si la salsa tiene mucha grasa, déjela reposar en un bol y retire la grasa con una cuchara antes de servir.
Para este bizcocho necesita harina, azúcar, huevos y mantequilla.
Precaliente el horno y engrase un molde.
Bata la mantequilla con el azúcar en un bol grande.
Añada los huevos uno a uno.
Mezcle la harina con la levadura y la sal.
Añada la harina y la leche poco a poco.
Ponga la masa en el molde y déjela reposar una hora.
Hornee a 180 grados durante cuarenta minutos.
Saque el bizcocho del horno y déjelo enfriar.
Espolvoree un poco de azúcar antes de servir.
Lave las hojas de lechuga con agua fría.
Seque bien las hojas y póngalas en un bol.
Corte los tomates y el pepino sobre una tabla.
Cueza dos huevos durante diez minutos.
Pele los huevos y córtelos en rodajas.
Añada el atún y unas aceitunas.
Mezcle tres cucharadas de aceite con una cucharada de vinagre.
Vierta la salsa sobre la ensalada.
No añada la sal hasta el último momento.
Sirva la ensalada con pan.
El arroz con pollo es un plato muy sencillo.
Corte el pollo en trozos pequeños.
Fría el pollo a fuego fuerte hasta que esté dorado.
Retire el pollo de la sartén y resérvelo.
Pique un pimiento rojo y una cebolla pequeña.
Fría las verduras en el mismo aceite.
Añada el arroz y remueva durante dos minutos.
Vierta el caldo caliente y añada el pollo.
Cocine a fuego medio durante veinte minutos, sin remover.
Deje reposar el arroz antes de servir.
También puede hacer este plato con gambas y caldo de pescado, pero añada las gambas en el último momento.
Ponga las lentejas en agua fría durante dos horas.
Pele las zanahorias y córtelas en rodajas.
Pique el ajo con un cuchillo pequeño.
Escurra las lentejas y póngalas en una olla grande.
Añada las verduras y dos hojas de laurel.
Cubra las lentejas con un litro de agua.
Cuando el agua empiece a hervir, baje el fuego.
Cocine durante cuarenta minutos y remueva de vez en cuando.
Añada una cucharadita de pimentón y un poco de sal.
Puede guardar las lentejas en la nevera durante tres días.
Caliente dos litros de agua en una olla.
Cuando el agua empiece a hervir, añada la sal y la pasta.
El tiempo de cocción depende del tipo de pasta.
Mientras tanto, fría el ajo en una sartén pequeña.
Añada los tomates y una pizca de azúcar.
Cocine la salsa a fuego lento hasta que esté espesa.
Escurra la pasta y reserve un vaso del agua.
Mezcle la pasta con la salsa de tomate.
Si la salsa está muy espesa, añada un poco de agua.
Sirva con queso rallado y hojas de albahaca.
Para hacer pan necesita harina, agua, sal y levadura.
Ponga 500 gramos de harina en un bol.
Mezcle la levadura con un vaso de agua tibia.
Vierta el agua sobre la harina y añada la sal.
Amase sobre una tabla durante diez minutos.
Cubra la masa con un paño limpio.
Deje reposar la masa durante dos horas.
Ponga la masa en una bandeja con un poco de harina.
Hornee el pan hasta que esté dorado.
Cuando el pan esté frío, guárdelo en una bolsa de papel.
Puede guardar la mitad de la masa en el congelador (en una bolsa) y hacer más pan otro día.
Puede usar cualquier tipo de pescado blanco.
Lave el pescado y retire la piel.
Corte una cebolla y un limón en rodajas finas.
Ponga la cebolla en una fuente con un poco de aceite.
Ponga el pescado sobre la cebolla.
Cubra el pescado con las rodajas de limón.
Añada medio vaso de vino blanco.
Hornee a 200 grados durante quince minutos.
Mientras tanto, pique las hojas de perejil.
Espolvoree el perejil sobre el pescado y sirva enseguida.
El arroz con leche es un postre muy fácil.
Lave el arroz con agua fría.
Caliente un litro de leche con la canela y la piel de un limón.
Cuando la leche empiece a hervir, añada el arroz.
Baje el fuego y cocine durante cuarenta minutos.
Remueva de vez en cuando con una cuchara de madera.
Añada 100 gramos de azúcar y mezcle bien.
Retire la olla del fuego.
Deje enfriar el postre en la nevera.
Espolvoree un poco de canela antes de servir.
El gazpacho es una sopa fría de verduras.
Necesita un kilo de tomates maduros.
Lave los tomates, el pepino y el pimiento verde.
Pele el pepino y un diente de ajo.
Corte todas las verduras en trozos grandes.
Triture las verduras con un trozo de pan.
Añada el aceite de oliva poco a poco.
Pruebe la sopa y añada vinagre al gusto.
Guarde el gazpacho en la nevera durante dos horas.
Sirva el gazpacho en vasos pequeños.
Corte el resto del pepino y del pimiento en trozos muy pequeños y ponga una cucharada en cada vaso.
Pele las gambas y séquelas con papel de cocina.
Corte cuatro dientes de ajo en rodajas.
Caliente el aceite a fuego medio.
Fría el ajo hasta que esté dorado.
Suba el fuego y añada las gambas.
Cocine las gambas un minuto por cada lado.
Añada una pizca de sal y un poco de pimentón.
Retire la sartén del fuego y añada el perejil.
También puede hacer esta receta con champiñones.
Sirva las gambas enseguida, con pan tostado.
Para la tarta necesita cuatro manzanas grandes.
Mezcle la harina con la mantequilla fría.
Añada un huevo y dos cucharadas de azúcar.
Guarde la masa en la nevera durante media hora.
Pele las manzanas y córtelas en rodajas finas.
Extienda la masa y póngala en el molde.
Cubra la masa con las rodajas de manzana.
Espolvoree el azúcar y la canela sobre la fruta.
Hornee la tarta hasta que esté dorada (unos treinta minutos).
Sirva la tarta tibia con un poco de nata.
Saque la carne de la nevera una hora antes.
Ponga la carne sobre una tabla y retire la grasa.
Corte la carne en trozos del mismo tamaño.
Ponga los trozos en una bolsa con harina y sal.
Fría la carne en una olla hasta que esté dorada.
Añada la cebolla, las zanahorias y un vaso de vino tinto.
Cubra la carne con el caldo y tape la olla.
Cocine a fuego lento durante dos horas.
Añada las patatas y cocine hasta que estén blandas.
Cuando la carne esté blanda, retire la olla del fuego, pruebe la salsa y añada sal y pimienta al gusto.
Este plato está mejor al día siguiente.
Lave las espinacas y retire las hojas amarillas.
Escurra los garbanzos y lávelos con agua fría.
Fría un trozo de pan con dos dientes de ajo.
Triture el pan y el ajo con una cucharada de vinagre.
Ponga las espinacas en la misma sartén.
Cocine las hojas hasta que estén blandas.
Añada los garbanzos, el pimentón y la mezcla de pan.
Remueva bien y cocine durante diez minutos.
Si la mezcla está muy seca, añada un poco de caldo.
Sirva los garbanzos con un huevo frito.
Corte el chocolate en trozos pequeños sobre una tabla.
Derrita el chocolate con la mantequilla a fuego lento.
Separe las yemas de las claras.
Bata las yemas con tres cucharadas de azúcar.
Vierta el chocolate sobre las yemas y mezcle bien.
Bata las claras en otro bol.
Añada las claras a la mezcla poco a poco.
Ponga la mezcla en cuatro vasos.
Guarde los vasos en la nevera durante tres horas.
Sirva el postre con fresas y hojas de menta.
Un buen caldo necesita mucho tiempo.
Ponga los huesos de pollo en una olla grande.
Lave las zanahorias y el puerro.
Añada las verduras, el perejil y una hoja de laurel.
Cubra todo con tres litros de agua fría.
Cuando el caldo empiece a hervir, baje el fuego.
Cocine durante tres horas, sin tapar la olla.
Retire los huesos y deje enfriar el caldo.
Retire la grasa con una cuchara.
Puede guardar el caldo en el congelador durante dos meses.
Mezcle la carne picada con un huevo y el perejil.
Añada dos cucharadas de pan rallado y un poco de leche.
Forme bolas pequeñas con las manos.
Ponga un poco de harina en un plato.
Pase las albóndigas por la harina.
Fría las albóndigas hasta que estén doradas.
Para la salsa, pique una cebolla y dos tomates maduros.
Cocine las verduras durante quince minutos y triture la salsa.
Ponga las albóndigas en la salsa y tape la sartén.
Sirva las albóndigas con arroz blanco o con patatas.
Pele la calabaza con un cuchillo grande.
Retire las semillas y corte la calabaza en trozos.
Derrita la mantequilla en una olla a fuego medio.
Pique el puerro y fríalo durante cinco minutos.
Añada la calabaza y una patata pequeña.
Cubra las verduras con el caldo de pollo.
Cocine hasta que la calabaza esté blanda.
Triture la sopa con medio vaso de nata.
Pruebe la sopa antes de añadir la sal.
Sirva la sopa caliente con pan tostado.
Estas galletas son una receta fácil para niños.
Saque la mantequilla de la nevera y córtela en trozos.
Bata la mantequilla con 100 gramos de azúcar.
Añada un huevo, la harina y las almendras.
Extienda la masa sobre una tabla limpia.
Corte las galletas con un vaso pequeño.
Cubra una bandeja con papel de horno.
Hornee las galletas a 180 grados durante doce minutos.
Deje enfriar las galletas en la bandeja.
Guarde las galletas en una bolsa o en un tarro.
Lave los pimientos y séquelos con un paño.
Corte los pimientos por la mitad y retire las semillas.
Cueza el arroz en agua con sal durante quince minutos.
Mientras tanto, fría la carne picada con la cebolla.
Escurra el arroz y mézclelo con la carne.
Rellene los pimientos con la mezcla.
Ponga los pimientos en una fuente y añada el queso rallado.
Hornee a 180 grados durante media hora.
Saque la fuente del horno con cuidado.
Sirva los pimientos con salsa de tomate.
Para la mayonesa necesita un huevo, aceite y limón.
Saque el huevo de la nevera media hora antes.
Separe la yema y póngala en un bol pequeño.
Añada una cucharadita de zumo de limón.
Vierta el aceite poco a poco, sin dejar de batir.
Bata la salsa hasta que esté espesa.
Pruebe la mayonesa y añada una pizca de sal.
También puede añadir un diente de ajo.
Guarde la salsa en la nevera hasta el último momento.
Sirva la mayonesa con pescado o con verduras.
Lave las fresas y retire las hojas verdes.
Corte las fresas por la mitad.
Mezcle un kilo de fruta con 500 gramos de azúcar.
Deje reposar la mezcla en la nevera toda la noche.
Al día siguiente, ponga la fruta en una olla.
Añada el zumo de medio limón.
Cocine a fuego medio y remueva con una cuchara de madera.
El tiempo de cocción depende del tipo de fruta.
Cuando la mermelada esté espesa, retire la olla del fuego.
Vierta la mermelada caliente en un tarro limpio.
Deje enfriar la mermelada (unas dos horas), cierre bien el tarro y guárdelo en la nevera hasta el día siguiente.
Limpie los champiñones con un paño.
Corte los champiñones en rodajas y pique el jamón.
Caliente una cucharada de aceite de oliva en la sartén.
Fría los champiñones a fuego fuerte durante tres minutos.
Añada el jamón y baje el fuego.
Bata cuatro huevos con un poco de pimienta.
No añada sal, porque el jamón ya tiene mucha.
Vierta los huevos sobre los champiñones.
Cocine durante dos minutos, sin dejar de remover.
Sirva los huevos sobre el pan tostado.
Para la masa de la pizza, mezcle la harina con agua tibia.
Añada la levadura, la sal y dos cucharadas de aceite.
Amase con las manos durante cinco minutos.
Forme una bola y déjela reposar en un bol.
Mientras tanto, precaliente el horno a 220 grados.
Extienda la masa sobre el papel de horno.
Cubra la masa con la salsa de tomate y el queso.
Puede añadir jamón, aceitunas o cualquier tipo de verdura.
Hornee la pizza durante diez minutos.
Corte la pizza sobre una tabla de madera.
Ponga el salmón en una bolsa con el zumo de una naranja.
Añada una cucharada de miel y un poco de pimienta.
Cierre la bolsa y guárdela en la nevera durante una hora.
Saque el salmón de la bolsa y reserve el zumo.
Caliente una sartén a fuego fuerte.
Cocine el salmón tres minutos por cada lado.
Dé la vuelta al pescado con cuidado.
Retire el salmón y vierta el zumo en la sartén.
Cuando la salsa esté espesa, añada la mantequilla.
Sirva el salmón con la salsa y una ensalada verde.
Pele un kilo de patatas y córtelas en trozos grandes.
Ponga las patatas en una olla con agua fría.
Cueza las patatas hasta que estén blandas (unos veinte minutos).
Mientras tanto, caliente un vaso de leche.
Escurra bien las patatas.
Aplaste las patatas con un tenedor.
Añada la mantequilla y la leche caliente.
Si el puré está muy espeso, añada más leche.
Pruebe el puré y añada sal al gusto.
Sirva el puré con carne o con pescado.
Para hacer un puré de verduras, cueza dos zanahorias y un trozo de calabaza en el agua de las patatas.
El flan es un postre de huevos, leche y azúcar.
Derrita cuatro cucharadas de azúcar en una sartén pequeña.
Cuando el azúcar esté dorado, viértalo en el molde.
Bata los huevos con el resto del azúcar.
Añada la leche tibia, sin dejar de batir.
Vierta la mezcla en el molde con cuidado.
Ponga el molde en una fuente con agua caliente.
Hornee el flan durante cuarenta minutos y déjelo enfriar.
Dé la vuelta al molde sobre un plato grande.
Sirva el flan frío con nata.
Lave la col y separe ocho hojas grandes.
Cueza las hojas en agua con sal durante dos minutos.
Escurra las hojas y póngalas sobre un paño limpio.
Pique el resto de la col y una zanahoria.
Fría las verduras con la carne picada.
Ponga una cucharada de la mezcla sobre cada hoja.
Cierre las hojas con cuidado y póngalas en una fuente.
Cubra las hojas con la salsa de tomate.
Hornee durante veinte minutos y sirva enseguida.
También puede usar hojas de lechuga para esta receta.
Derrita la mantequilla en una sartén grande.
Añada la harina y remueva durante un minuto.
Vierta la leche poco a poco, sin dejar de remover.
Cuando la masa esté espesa, añada el jamón.
Deje enfriar la masa en una fuente durante cuatro horas.
Forme las croquetas con dos cucharas.
Pase las croquetas por el huevo y el pan rallado.
Fría las croquetas en aceite muy caliente.
Escurra las croquetas sobre papel de cocina.
Puede guardar el resto en una bolsa en el congelador.
Para esta ensalada puede usar cualquier tipo de fruta.
Pele dos naranjas y dos manzanas.
Corte la fruta en trozos pequeños y póngala en un bol.
Lave las fresas y córtelas por la mitad.
Mezcle el zumo de un limón con dos cucharadas de miel.
Vierta el zumo sobre la fruta y remueva con cuidado.
Pique unas hojas de menta sobre la tabla.
Deje reposar la ensalada en la nevera durante media hora.
Añada la menta y las almendras antes de servir.
Este postre es para seis personas.
Cueza seis huevos en una olla pequeña.
Deje enfriar los huevos en un bol con agua fría.
Pele los huevos y córtelos por la mitad.
Retire las yemas con una cuchara pequeña.
Aplaste las yemas con un tenedor y añada el atún.
Añada tres cucharadas de mayonesa y mezcle bien.
Rellene las claras con la mezcla.
Cubra un plato con hojas de lechuga.
Ponga los huevos sobre las hojas y espolvoree el pimentón.
Guarde el plato en la nevera hasta la cena.
Para la sopa de ajo necesita pan del día anterior.
Corte el pan en trozos con un cuchillo grande.
Pele seis dientes de ajo y córtelos en rodajas finas.
Fría el ajo y el jamón a fuego lento.
Añada el pan y una cucharada de pimentón.
Vierta un litro de caldo y suba el fuego.
Cuando la sopa empiece a hervir, tape la olla.
Bata dos huevos y añádalos a la sopa.
Remueva durante dos minutos y retire la olla del fuego.
Sirva la sopa muy caliente.
Ponga los garbanzos en un bol con agua toda la noche.
Al día siguiente, escurra los garbanzos.
Cueza los garbanzos con una hoja de laurel durante dos horas.
Retire la hoja y reserve un vaso del caldo.
Triture los garbanzos con el ajo y el zumo de limón.
Añada el caldo y el aceite poco a poco.
Pruebe la mezcla y añada más limón al gusto.
Ponga el puré en un plato y espolvoree un poco de pimentón.
Sirva el puré frío con pan tostado.
Guarde el resto en un tarro en la nevera.
Esta página explica cómo crear una cuenta.
Abra la aplicación y haga clic en el botón azul.
Escriba su nombre y su dirección de correo.
Elija un nombre de usuario y una contraseña.
La contraseña debe tener al menos ocho caracteres.
Recibirá un mensaje con un enlace.
Haga clic en el enlace para activar su cuenta.
Si no recibe el mensaje, compruebe la dirección.
Su cuenta se ha creado correctamente.
Ahora puede iniciar sesión en cualquier dispositivo.
Puede guardar un documento en cualquier momento.
Abra el menú Archivo y seleccione Guardar.
Se abre una ventana con la lista de carpetas.
Seleccione la carpeta donde desea guardar el archivo.
Escriba el nombre del archivo y pulse Intro.
Ya existe un archivo con este nombre.
¿Desea reemplazar el archivo?
El archivo se ha guardado correctamente.
El programa guarda los cambios cada cinco minutos.
Puede cambiar esta opción en la configuración.
Si desea conservar la versión anterior del documento, guarde una copia con otro nombre o en una carpeta diferente.
Una tabla organiza los datos en filas y columnas.
Para insertar una tabla, abra el menú Insertar.
Elija el número de filas y el número de columnas.
Haga clic en una celda y escriba el texto.
Para añadir una fila, haga clic en el botón verde.
La nueva fila aparece al final de la tabla.
También puede cambiar el ancho de cada columna.
Para eliminar una columna, selecciónela y pulse Suprimir.
La primera fila de la tabla contiene los títulos.
Guarde el documento para conservar los cambios.
No se puede conectar con la red.
Compruebe que el cable de red está conectado.
Abra la configuración y seleccione una red de la lista.
Escriba la contraseña de la red.
Si la red no aparece en la lista, reinicie el equipo.
La conexión puede tardar unos segundos.
El icono de red aparece en la barra de tareas.
Esta red no es segura.
Otros usuarios de la red pueden ver sus datos.
Si el problema continúa, contacte con el administrador.
Un libro puede contener varias hojas.
El nombre de cada hoja aparece en la parte inferior de la ventana.
Para añadir una hoja, haga clic en Insertar.
Haga doble clic en la hoja para cambiar el nombre.
Dos hojas no pueden tener el mismo nombre.
Puede copiar una hoja a otro libro.
Arrastre la hoja para cambiar su posición.
¿Desea eliminar esta hoja?
La hoja contiene datos y esta acción no se puede deshacer.
El libro debe tener al menos una hoja.
Si elimina una hoja que contiene los datos de una fórmula, el programa muestra un mensaje de error en la celda.
¿Ha olvidado la contraseña de su cuenta?
Haga clic en el enlace de la página de inicio.
Escriba la dirección de correo de su cuenta.
Recibirá un código en su teléfono.
El código es válido durante diez minutos.
Escriba el código y elija una nueva contraseña.
No use la misma contraseña en varias cuentas.
Las contraseñas no coinciden.
La contraseña se ha cambiado correctamente.
Debe iniciar sesión de nuevo en todos sus dispositivos.
Hay una nueva versión del programa.
¿Desea instalar la actualización ahora?
Guarde sus archivos y cierre todas las ventanas.
La descarga puede tardar varios minutos.
El tiempo de descarga depende de la velocidad de la red.
No apague el equipo durante la instalación.
La actualización se ha instalado correctamente.
Reinicie el equipo para aplicar los cambios.
Esta versión corrige varios errores de seguridad.
Para más información, consulte la lista de cambios.
Esta página explica cómo imprimir un documento.
Compruebe que la impresora está conectada a la red.
Abra el menú Archivo y seleccione Imprimir.
Elija una impresora y el número de copias.
Puede imprimir todo el documento o solo la página actual.
También puede imprimir dos páginas en cada hoja.
La vista previa aparece en la parte derecha de la ventana.
No hay papel en la impresora.
Añada papel y haga clic en Aceptar.
Si la impresora no responde, compruebe el cable.
No se puede abrir el archivo.
El archivo no existe o está dañado.
Compruebe el nombre del archivo y de la carpeta.
Es posible que otro programa esté usando el archivo.
Cierre los otros programas e inténtelo de nuevo.
Este tipo de archivo no es compatible con la aplicación.
No tiene permiso para abrir esta carpeta.
Solo el administrador puede cambiar los permisos.
¿Desea abrir una copia del archivo?
Para más información, consulte el registro de errores.
Una copia de seguridad protege sus datos.
Conecte un disco externo al equipo.
Seleccione los archivos y las carpetas que desea copiar.
Haga clic en el botón para crear la copia de seguridad.
La ventana muestra el tiempo restante.
No hay espacio suficiente en el disco.
Elimine los archivos antiguos o elija otro disco.
La copia de seguridad se ha creado correctamente.
El sistema puede crear una copia cada día.
Para restaurar un archivo, seleccione la fecha de la copia.
El tamaño de la copia de seguridad depende del número de archivos y del tipo de datos (texto, imágenes o mensajes).
Puede abrir varias ventanas al mismo tiempo.
Cada ventana muestra un documento diferente.
Para mover una ventana, arrastre la barra de título.
Arrastre el borde para cambiar el tamaño de la ventana.
La barra de herramientas está en la parte superior de la ventana.
Puede ocultar la barra de herramientas en el menú Ver.
Haga clic en el botón rojo para cerrar la ventana.
¿Desea guardar los cambios antes de cerrar?
Si cierra la ventana ahora, perderá los cambios.
El programa guarda la posición de cada ventana.
Para enviar un mensaje, haga clic en Nuevo.
Escriba la dirección de correo en el primer campo.
Puede enviar el mismo mensaje a varios contactos.
Para adjuntar un archivo, arrástrelo a la ventana.
El archivo es demasiado grande.
Puede enviar un enlace en lugar del archivo.
Compruebe el texto y haga clic en Enviar.
No se ha podido enviar el mensaje.
La dirección de correo no es válida.
Los mensajes nuevos aparecen en la bandeja de entrada.
El registro contiene una entrada para cada error.
Cada entrada muestra la fecha, el usuario y el tipo de error.
Haga doble clic en una entrada para ver los detalles.
Puede ordenar las entradas por fecha o por tipo.
Use el filtro para ocultar las entradas antiguas.
Para eliminar una entrada, selecciónela en la tabla.
¿Desea eliminar todas las entradas del registro?
Esta acción no se puede deshacer.
También puede exportar el registro a un archivo de texto.
Envíe el archivo al administrador del sistema.
Puede buscar una palabra en todo el documento.
Abra el menú Editar y seleccione Buscar.
Escriba el texto en el campo de búsqueda.
Los resultados aparecen en la parte izquierda de la ventana.
Pulse Intro para ver el siguiente resultado.
No se han encontrado resultados.
Compruebe la palabra e inténtelo de nuevo.
Para reemplazar el texto, escriba la nueva palabra en el segundo campo.
El programa muestra el número de cambios.
Puede deshacer el último cambio en el menú Editar.
Puede compartir una carpeta con otros usuarios.
Seleccione la carpeta y haga clic en Compartir.
Escriba el nombre de cada usuario o de un grupo.
Elija el tipo de permiso (ver o editar).
Cada usuario recibe un mensaje con un enlace a la carpeta.
Los usuarios necesitan una cuenta para editar los archivos.
Los cambios aparecen en todos los dispositivos.
El enlace es válido durante treinta días.
Puede desactivar el enlace en cualquier momento.
Solo el propietario puede eliminar la carpeta.
Cuando otro usuario cambia un archivo de la carpeta, el sistema guarda la versión anterior y envía una notificación al propietario.
Una fórmula calcula el valor de una celda.
Seleccione una celda vacía de la hoja.
Escriba la fórmula y pulse Intro.
El resultado aparece en la celda.
Una fórmula puede usar los datos de otra hoja.
Si cambia un valor, el programa calcula el resultado de nuevo.
Puede copiar la fórmula a todas las celdas de la columna.
La fórmula contiene un error.
El valor de esta celda debe ser un número.
Consulte la ayuda para ver la lista de funciones.
Esta página explica cómo eliminar su cuenta.
Antes de continuar, descargue una copia de sus datos.
Abra la configuración de la cuenta.
La opción está en la parte inferior de la página.
Escriba su contraseña para confirmar la acción.
Si elimina la cuenta, perderá todos sus mensajes y archivos.
También puede desactivar la cuenta durante un tiempo.
¿Desea eliminar esta cuenta?
La cuenta se ha eliminado correctamente.
Puede restaurar la cuenta durante treinta días.
Descargue el programa desde la página de inicio.
Compruebe que su sistema es compatible con esta versión.
Haga doble clic en el archivo para iniciar la instalación.
Necesita una cuenta de administrador para instalar el programa.
Elija el idioma y haga clic en Siguiente.
Seleccione la carpeta donde desea instalar la aplicación.
La instalación puede tardar unos minutos.
Se ha producido un error durante la instalación.
Elimine la versión anterior e inténtelo de nuevo.
El icono del programa aparece en el escritorio.
Puede insertar una imagen en cualquier página.
Abra el menú Insertar y elija un archivo.
El formato de la imagen no es válido.
Guarde la imagen en otro formato.
Arrastre el borde de la imagen para cambiar el tamaño.
Use la barra de herramientas para cambiar el color.
También puede insertar una imagen en una celda de la tabla.
Las imágenes grandes aumentan el tamaño del archivo.
Los cambios no afectan a la imagen original.
Para eliminar la imagen, selecciónela y pulse Suprimir.
El servidor no responde.
Se ha perdido la conexión con la red.
Compruebe la dirección del servidor y el número de puerto.
Es posible que el servidor esté ocupado.
Espere unos minutos e inténtelo de nuevo.
Puede editar sus documentos sin conexión.
La aplicación guarda los cambios en el dispositivo.
Cuando la red está disponible, la aplicación envía los cambios al servidor.
Un icono verde indica que la conexión funciona.
Si el error continúa, contacte con el administrador de la red.
El administrador necesita el nombre de su cuenta, la versión de la aplicación y el código del error (consulte el registro).
Puede importar datos desde un archivo de texto.
Cada línea del archivo es una fila de la tabla.
Seleccione el archivo que desea importar.
La vista previa muestra las diez primeras filas.
Elija el tipo de datos de cada columna (texto, número o fecha).
Puede añadir los datos a la hoja actual o a una nueva hoja.
El archivo contiene una línea vacía.
El formato de la fecha no es válido.
No se han podido importar los datos.
Corrija los errores y guarde el archivo de nuevo.
Esta página explica cómo cambiar el idioma de la aplicación.
Haga clic en su nombre en la parte superior de la pantalla.
Seleccione un idioma de la lista.
Si el idioma no está disponible, descargue la última versión.
El cambio afecta a los menús y a los mensajes.
El idioma de sus documentos no cambia.
También puede elegir el formato de la fecha.
Haga clic en Aceptar para guardar la configuración.
Reinicie la aplicación para aplicar el cambio.
Cada cuenta puede tener un idioma diferente.
La papelera contiene los archivos eliminados.
Para abrir la papelera, haga doble clic en el icono del escritorio.
La lista muestra el nombre y el tamaño de cada archivo.
Seleccione el archivo que desea restaurar.
El archivo aparece de nuevo en la carpeta original.
Si la carpeta ya no existe, elija otra carpeta.
El sistema elimina los archivos después de treinta días.
¿Desea vaciar la papelera ahora?
Haga clic en Cancelar para conservar los archivos.
La papelera está vacía.
El administrador puede crear una cuenta para cada usuario.
Abra la tabla de usuarios y haga clic en Nuevo.
Elija el tipo de cuenta y el grupo.
Este campo es obligatorio.
Ya existe una cuenta con esta dirección de correo.
El nombre de usuario no puede contener espacios.
Todos los usuarios del grupo tienen los mismos permisos.
El nuevo usuario debe cambiar la contraseña.
No tiene permiso para editar esta cuenta.
Cada cambio aparece en el registro del sistema.
Un gráfico muestra los datos de una tabla.
Seleccione las celdas que desea usar.
Abra el menú Insertar y elija el tipo de gráfico.
El gráfico aparece en la hoja actual.
Haga doble clic en el título para editar el texto.
Cada columna de la tabla tiene un color diferente.
Si cambia los datos, el gráfico también cambia.
Puede mover el gráfico a otra hoja.
No hay datos suficientes para crear el gráfico.
También puede exportar el gráfico como imagen.
Para cambiar el color de una columna del gráfico, haga doble clic en la columna y elija un color de la lista.
El historial muestra todos los cambios del documento.
Abra el menú Ver para mostrar el historial.
Cada entrada contiene la fecha del cambio y el nombre del usuario.
Seleccione una entrada para ver la versión anterior.
La versión anterior se abre en una nueva ventana.
El texto nuevo aparece en verde.
Puede aceptar o rechazar cada cambio.
¿Desea restaurar esta versión del documento?
El programa guarda una copia de la versión actual.
Solo el propietario del documento puede eliminar el historial.
El nombre de usuario o la contraseña no son válidos.
Compruebe el idioma del teclado.
Su cuenta está bloqueada durante quince minutos.
Espere un momento antes de iniciar sesión de nuevo.
Para proteger su cuenta, añada un número de teléfono.
El sistema envía un código cuando usa un nuevo dispositivo.
No comparta este código con otros usuarios.
El código no es válido.
Haga clic aquí para recibir otro código.
No guarde su contraseña en un equipo público.
El navegador puede abrir varias páginas en la misma ventana.
Cada página aparece en una pestaña.
Escriba la dirección en la barra de búsqueda.
Arrastre una pestaña para crear una nueva ventana.
No se ha encontrado la página.
Es posible que el enlace sea antiguo.
La conexión con este servidor no es segura.
El navegador guarda una entrada en el historial para cada página.
Puede eliminar el historial en la configuración del navegador.
¿Desea cerrar todas las pestañas?
Puede ordenar las filas de una tabla por cualquier columna.
Haga clic en el título de la columna.
Las celdas vacías aparecen al final de la lista.
Un filtro muestra solo las filas que contienen un valor.
Para crear un filtro, use la barra de herramientas.
Elija un valor y haga clic en Aceptar.
Puede aplicar varios filtros al mismo tiempo.
El filtro no elimina los datos de la hoja.
El número de filas aparece en la parte inferior de la pantalla.
Elimine el filtro para ver toda la tabla.
La aplicación no responde.
¿Desea esperar o cerrar el programa?
No hay memoria suficiente para abrir el documento.
Cierre las ventanas que no necesita.
Se ha producido un error y la aplicación debe cerrarse.
No se han podido guardar los cambios.
Cuando abra el programa de nuevo, podrá restaurar el documento.
¿Desea enviar un informe de error?
El informe contiene la versión del sistema, pero no contiene sus archivos.
El informe se ha enviado correctamente.
Si el problema continúa después de la actualización, cree una copia de seguridad de sus datos y reinicie el equipo.
Puede conectar su teléfono al equipo con un cable.
Los dos dispositivos deben usar la misma cuenta.
Abra la aplicación en el teléfono y escriba el código.
No se ha encontrado el dispositivo.
Compruebe que el teléfono está conectado a la misma red.
Seleccione las imágenes y los contactos que desea copiar.
El tiempo restante aparece en la pantalla del teléfono.
No apague el dispositivo durante la copia.
Los archivos se han copiado correctamente.
Ahora puede desconectar el cable.
Puede proteger una hoja con una contraseña.
Seleccione la hoja y abra el menú Editar.
Elija las celdas que otros usuarios pueden cambiar.
Escriba la contraseña de nuevo para confirmar el cambio.
Un icono rojo indica que la hoja está bloqueada.
Los usuarios pueden ver los datos, pero no pueden editar las fórmulas.
No tiene permiso para cambiar esta celda.
Si ha olvidado la contraseña, contacte con el propietario del archivo.
También puede proteger todas las hojas del libro.
Para más información, consulte la página de ayuda.
Una plantilla contiene el formato de un documento.
Abra el menú Archivo y seleccione Nuevo.
Se abre una ventana con las plantillas disponibles.
Elija el tipo de documento (carta, informe o tabla).
Reemplace el texto de cada campo con sus datos.
Puede cambiar el tamaño y el color del texto.
Los cambios no afectan a la plantilla.
También puede guardar cualquier documento como plantilla.
Ya existe una plantilla con el mismo nombre.
Escriba otro nombre y haga clic en Guardar.
El calendario muestra sus tareas de cada día.
Haga doble clic en una fecha para crear una entrada.
Escriba el título de la entrada y elija un color.
Arrastre la entrada a otro día para cambiar la fecha.
Recibirá una notificación diez minutos antes.
Puede desactivar las notificaciones en la configuración de la cuenta.
También puede compartir el calendario con un grupo.
Otro usuario ha cambiado esta entrada.
¿Desea conservar sus cambios?
La entrada se ha guardado correctamente.
El sistema puede instalar las actualizaciones durante la noche.
Para activar esta opción, abra la configuración del sistema.
Elija el tipo de red que desea usar para la descarga.
Recibirá una notificación antes de cada actualización.
Haga clic en la notificación para ver la lista de cambios.
Se ha producido un error durante la descarga.
La red no está disponible o el servidor no responde.
No se ha podido instalar la actualización.
Puede restaurar la versión anterior desde una copia de seguridad.
Consulte la última entrada del registro para ver los detalles.
El banco central subió los tipos de interés el jueves.
Es la tercera subida de este año.
El banco quiere reducir la inflación al 2 %.
Los precios subieron un 5 % en el último año.
La decisión no sorprendió a los mercados.
El presidente del banco dijo que la economía sigue fuerte.
Los analistas esperan otra subida en marzo.
Las familias pagarán más por sus hipotecas.
El euro subió frente al dólar después del anuncio.
Según el informe del banco, la subida de los precios de la energía y de los alimentos es el principal riesgo para la economía.
La próxima reunión del banco será en enero.
La bolsa de Madrid cerró el lunes con una caída del 2 %.
Los bancos registraron las mayores pérdidas de la sesión.
Los inversores temen una nueva crisis de deuda.
Las acciones de las empresas de energía también cayeron.
Solo cinco empresas cerraron con ganancias.
El índice está en su nivel más bajo desde junio.
Las bolsas europeas también cerraron con pérdidas.
Sin embargo, el precio del oro subió un 3 %.
Según los analistas, el mercado necesita tiempo.
La bolsa ha perdido un 8 % desde enero.
El grupo Almara presentó sus resultados el martes.
La empresa ganó 200 millones de euros en el primer trimestre.
El beneficio aumentó un 12 % respecto al año pasado.
Las ventas crecieron en todos los mercados.
Los costes bajaron gracias a la caída del precio de la energía.
La empresa también redujo su deuda.
Los resultados superaron las previsiones de los analistas.
El grupo pagará un dividendo en julio.
Las acciones subieron un 4 % en la bolsa.
La empresa espera un beneficio récord este año.
El presidente del grupo dijo que las ventas en Europa (el principal mercado de la empresa) crecieron más de lo esperado.
El desempleo bajó al 11 % en el segundo trimestre.
Es la tasa más baja de los últimos diez años.
La economía creó 300.000 empleos entre abril y junio.
El turismo fue el sector con mayor crecimiento.
Sin embargo, la industria perdió 5.000 empleos.
La ministra de Economía dijo que los datos son buenos.
Los sindicatos piden una subida de los salarios.
La tasa de desempleo sigue alta entre los jóvenes.
El Gobierno prepara un nuevo plan de empleo.
El plan incluye ayudas para las pequeñas empresas.
El precio del petróleo subió un 6 % esta semana.
Los países productores anunciaron un recorte de la producción.
El barril superó los 90 dólares el viernes.
Las reservas de petróleo están en su nivel más bajo desde marzo.
Al mismo tiempo, la demanda sigue fuerte en Asia.
La subida afecta a los costes de las empresas de transporte.
Los consumidores pagarán más por la gasolina.
Los economistas temen un aumento de la inflación.
Las acciones del sector subieron en la bolsa de Londres.
Los analistas esperan una caída de los precios el próximo año.
El euro cayó frente al dólar el miércoles.
El tipo de cambio está en su nivel más bajo en dos años.
Los tipos de interés son más altos en Estados Unidos.
Una moneda débil ayuda a las exportaciones.
Sin embargo, también aumenta el coste de las importaciones.
Las empresas europeas pagan el petróleo en dólares.
El banco central no tiene un objetivo para el tipo de cambio.
Los inversores esperan los datos de empleo del viernes.
La moneda ha perdido un 7 % de su valor este año.
Según el informe, el dólar seguirá fuerte hasta diciembre.
Dos bancos anunciaron el lunes un acuerdo de fusión.
El nuevo banco será el mayor del país.
El grupo tendrá diez millones de clientes.
Los accionistas votarán la operación en abril.
La fusión necesita la aprobación del banco central.
El plan incluye el cierre de 500 oficinas.
Los sindicatos temen la pérdida de 3.000 empleos.
Los clientes mantendrán sus cuentas y sus tarjetas.
El banco explicó los cambios en una carta a sus clientes.
Las acciones de los dos bancos subieron después del anuncio.
Los analistas creen que la fusión reducirá los costes del grupo, pero el regulador teme una subida de las comisiones.
El Gobierno aprobó el presupuesto para el próximo año.
El gasto público aumentará un 3 %.
El presupuesto incluye una subida de las pensiones.
Las grandes empresas pagarán más impuestos.
El objetivo es reducir el déficit al 3 % del PIB.
La deuda pública sigue muy alta.
El Gobierno espera un crecimiento del 2 %.
El banco central cree que esta previsión es demasiado optimista.
La Comisión Europea pidió más medidas en una carta a la ministra.
El Parlamento votará el presupuesto en diciembre.
El precio de la vivienda subió un 8 % el año pasado.
La subida fue mayor en las grandes ciudades.
La demanda crece, pero la oferta sigue baja.
Los bancos concedieron más hipotecas que el año anterior.
El tipo medio de las hipotecas bajó al 3 %.
Muchas familias prefieren un préstamo a tipo fijo.
Los jóvenes necesitan más tiempo para comprar una vivienda.
Los alquileres también subieron más que los salarios.
El Gobierno anunció nuevas ayudas para los jóvenes.
Según el banco central, el riesgo de una crisis es bajo.
La inflación bajó al 3 % en octubre.
Los precios de la energía cayeron por tercer mes consecutivo.
Sin embargo, los precios de los alimentos subieron un 6 %.
La tasa sigue por encima del objetivo del banco central.
Los datos fueron mejores de lo esperado.
Los mercados esperan un recorte de los tipos de interés.
El banco dijo que necesita más tiempo para tomar una decisión.
Los salarios crecieron más que los precios.
El consumo de las familias aumentó un 1 %.
La bolsa cerró la sesión con ganancias.
La empresa de tecnología Nuvex saldrá a bolsa en mayo.
La empresa venderá el 30 % de sus acciones.
El precio será de doce euros por acción.
Tres bancos preparan la operación.
La demanda de los inversores es muy fuerte.
El grupo usará el dinero para reducir su deuda.
También prepara su entrada en el mercado de Estados Unidos.
Los ingresos de la empresa crecieron un 40 % el año pasado.
Sin embargo, la empresa todavía no tiene beneficios.
Será la mayor operación del año en la bolsa de Madrid.
Las exportaciones crecieron un 5 % en el tercer trimestre.
Las ventas de coches y de alimentos alcanzaron un nivel récord.
Europa sigue siendo el principal mercado del país.
Las importaciones cayeron por la menor demanda de petróleo.
El déficit comercial bajó a 900 millones de euros.
El tipo de cambio ayudó a las empresas.
El Gobierno negocia un acuerdo comercial con varios países de Asia.
El acuerdo permitirá la entrada de nuevos productos.
Las pequeñas empresas piden más ayudas para exportar.
Los economistas esperan un crecimiento menor el próximo año.
Las exportaciones de servicios, que incluyen el turismo y el transporte, alcanzaron su nivel más alto desde la crisis.
El banco lanzó una nueva cuenta de ahorro.
La cuenta ofrece un interés del 3 % durante el primer año.
Los clientes no pagarán comisiones.
El banco quiere atraer a los jóvenes.
Los clientes pueden abrir la cuenta en cualquier oficina.
Otros bancos ofrecen tipos más bajos por los depósitos.
La competencia en el sector aumentó con la entrada de bancos extranjeros.
El ahorro de las familias creció un 4 % el año pasado.
El banco espera abrir 100.000 cuentas antes de diciembre.
La oferta termina en junio.
El fabricante de coches Torvia cerrará una fábrica en el norte del país.
El cierre afecta a 2.000 trabajadores.
La empresa anunció la decisión en una carta a los sindicatos.
Las ventas del grupo cayeron un 15 % en Europa.
La empresa perdió 400 millones de euros el año pasado.
El director dijo que los costes son demasiado altos.
Los sindicatos anunciaron una huelga para el jueves.
El Gobierno busca un comprador para la fábrica.
Las acciones de la empresa cayeron un 9 % en la bolsa.
El grupo presentará un nuevo plan en septiembre.
La economía creció un 2 % el año pasado.
El consumo y la inversión impulsaron el crecimiento.
El sector de los servicios creció más que la industria.
El crecimiento fue menor en el último trimestre.
El banco central mantuvo su previsión para este año.
El principal riesgo es la caída de la demanda en Europa.
El informe recomienda cambios en el sistema de pensiones.
También pide más inversión en tecnología.
La ministra dijo que el país crece más que la media europea.
Los analistas no esperan una recesión.
Si la inflación sigue por encima del objetivo, el banco central mantendrá los tipos de interés sin cambios hasta el verano.
Las reservas del banco central cayeron por quinto mes consecutivo.
El banco vendió dólares para defender la moneda.
El país tiene reservas para tres meses de importaciones.
Los inversores extranjeros vendieron bonos y acciones.
El Gobierno quiere mantener un tipo de cambio fijo.
Los economistas creen que esta política es demasiado cara.
El banco subió los tipos al 15 % para frenar la caída.
El país negocia un préstamo con varios bancos extranjeros.
El acuerdo incluye un recorte del gasto público.
El objetivo es aumentar las reservas antes de julio.
La empresa de energía Soldera invertirá 800 millones de euros en su red.
La red eléctrica necesita más capacidad.
La demanda de electricidad creció un 4 % este año.
El proyecto creará 1.000 empleos en el sur del país.
Un grupo de bancos financiará la inversión.
El préstamo tiene un tipo de interés del 4 %.
La empresa también venderá bonos en octubre.
Los consumidores temen una subida de los precios.
El director dijo que la nueva red reducirá los costes.
El proyecto todavía necesita la aprobación del Gobierno.
El turismo alcanzó un nuevo récord este verano.
El país recibió once millones de turistas en agosto.
El gasto de los turistas aumentó un 10 %.
Los hoteles subieron sus precios por la fuerte demanda.
El tipo de cambio atrajo a más turistas de Estados Unidos.
El sector representa el 12 % del PIB.
Muchas empresas no encuentran trabajadores.
Los sindicatos dicen que los salarios son demasiado bajos.
Las acciones de los hoteles subieron en la bolsa.
El sector espera buenos resultados hasta octubre.
El regulador investiga las cuentas del grupo Belmar.
Según el informe, la empresa ocultó pérdidas durante tres años.
La deuda del grupo supera los 600 millones de euros.
El presidente anunció su dimisión en una carta al consejo.
Las acciones perdieron el 40 % de su valor en una sesión.
Los bancos no concederán nuevos préstamos a la empresa.
Los accionistas piden cambios en el consejo.
El nuevo director pidió tiempo para revisar las cuentas.
La empresa presentará sus cuentas anuales en marzo.
El regulador tomará una decisión antes del verano.
El Gobierno vendió bonos a diez años el martes.
La demanda superó la oferta.
El tipo de interés medio bajó al 2 %.
Los inversores extranjeros compraron la mitad de los bonos.
La confianza en la economía del país ha aumentado.
El coste de la deuda está en su nivel más bajo desde la crisis.
El Gobierno usará el dinero para financiar el déficit.
Los bancos tienen el 20 % de la deuda pública.
El banco central reducirá sus compras de bonos.
La próxima venta será en septiembre.
La cadena de supermercados Vendal comprará 200 tiendas.
El valor de la operación es de 500 millones de euros.
La compra permitirá la entrada del grupo en Portugal.
La empresa tendrá una red de 1.000 tiendas.
Los trabajadores mantendrán sus empleos.
El grupo financiará la compra con un préstamo.
El regulador teme una pérdida de competencia.
Los productores de alimentos piden precios más altos.
El consejo aprobó la oferta el miércoles.
La empresa espera cerrar el acuerdo antes de mayo.
La cadena, que ganó 90 millones de euros el año pasado (un 6 % más), también quiere aumentar sus ventas por internet.
El Gobierno y los sindicatos alcanzaron un acuerdo sobre el salario mínimo.
El salario mínimo subirá un 5 % en enero.
La medida afecta a dos millones de trabajadores.
Las empresas rechazaron el acuerdo.
Dicen que la subida aumentará sus costes.
El banco central teme un efecto negativo en el empleo.
La ministra cree que la medida impulsará el consumo.
Las pequeñas empresas tendrán más tiempo para aplicar el cambio.
El salario medio creció un 3 % el año pasado.
La próxima reunión con los sindicatos será el lunes.
La bolsa subió un 3 % y alcanzó un nuevo récord.
Las empresas de tecnología registraron las mayores ganancias.
Los buenos resultados de los bancos también ayudaron.
Fue la mejor sesión del año.
Los inversores esperan un cambio en la política del banco central.
Los fondos extranjeros compraron acciones por cuarto mes consecutivo.
El índice ha ganado un 20 % desde enero.
Algunos analistas creen que los precios son demasiado altos.
El precio del oro cayó y el dólar subió.
La bolsa de Londres cerró sin cambios.
El mayor banco del país ganó 900 millones de euros hasta junio.
La subida de los tipos impulsó los ingresos.
Los ingresos por comisiones crecieron un 6 %.
El banco concedió menos préstamos a las empresas.
También aumentó sus reservas para cubrir posibles pérdidas.
El número de cuentas creció gracias a los nuevos clientes.
El banco reducirá su red de oficinas.
El consejo aprobó un aumento del dividendo.
En su carta a los accionistas, el presidente criticó el nuevo impuesto.
Las acciones del banco cerraron con una subida del 2 %.
El Gobierno anunció una reforma de los impuestos.
El tipo general bajará del 25 % al 23 %.
Las familias con ingresos bajos pagarán menos.
La reforma incluye un nuevo impuesto sobre los beneficios de los bancos.
El sector cree que el impuesto reducirá el crédito.
Los bancos enviaron una carta a la Comisión Europea.
El coste de la reforma será de 700 millones de euros.
Algunos economistas temen un aumento del déficit.
La ministra dijo que las cuentas públicas son sólidas.
El Parlamento votará los cambios en noviembre.
Las ventas de las tiendas cayeron un 2 % en noviembre.
La confianza de los consumidores está en su nivel más bajo del año.
Las familias redujeron el gasto por la subida de los precios.
Los datos fueron peores de lo esperado.
Las pequeñas tiendas registraron la mayor caída.
Sin embargo, las ventas por internet crecieron un 9 %.
Los supermercados bajaron los precios de algunos productos.
El crédito al consumo también cayó, según el banco central.
El sector espera una recuperación en diciembre.
Ese mes representa el 15 % de las ventas anuales.
Un fondo extranjero lanzó una oferta por el grupo Almara.
El fondo ofrece veinte euros por acción.
El precio está un 25 % por encima del valor en bolsa.
El consejo rechazó la oferta en una carta a los accionistas.
Según la carta, el precio es demasiado bajo.
El fondo ya tiene el 10 % del capital.
La entrada del fondo en la empresa sorprendió al mercado.
El Gobierno dijo que revisará la operación.
Los analistas esperan una segunda oferta.
Los accionistas tienen un mes para tomar una decisión.
El banco central mantuvo los tipos sin cambios el miércoles.
El tipo principal sigue en el 4 %.
El banco redujo su previsión de crecimiento para el próximo año.
El presidente dijo que la inflación todavía es demasiado alta.
Dos miembros del consejo pidieron un recorte.
Los tipos seguirán altos durante mucho tiempo.
La Reserva Federal tomará su decisión la próxima semana.
Los mercados no esperan cambios antes de junio.
La bolsa cayó un 1 % después de la reunión.
El tipo de cambio del euro no varió.
La producción de la industria cayó un 3 % en agosto.
Las fábricas recibieron menos pedidos de Europa.
El sector de los coches registró los peores resultados.
El alto coste de la energía afecta a muchas empresas.
Algunas fábricas redujeron la producción durante el verano.
La inversión también cayó por los altos tipos de interés.
Los economistas creen que el riesgo de recesión ha aumentado.
El Gobierno prepara un plan de ayudas para la industria.
Un banco público ofrecerá préstamos a tipo fijo.
Las empresas dicen que la recuperación necesita tiempo.
El precio del oro alcanzó un nuevo récord el lunes.
Los bancos centrales compraron oro para aumentar sus reservas.
Los inversores buscan protección frente a la inflación.
La caída del dólar también impulsó la demanda.
El oro ha ganado un 15 % este año.
La producción creció menos que la demanda.
El oro representa el 10 % de las reservas del país.
Los beneficios de los productores aumentaron en el segundo trimestre.
Algunos fondos vendieron oro para comprar acciones.
Una subida de los tipos puede frenar la demanda.
El fondo de reserva de las pensiones creció un 7 %.
El aumento del empleo impulsó los ingresos del sistema.
Sin embargo, el gasto en pensiones crece más que la economía.
El fondo invierte la mitad de su dinero en deuda pública.
El resto está en la bolsa y en depósitos.
Según un informe del banco central, las reservas no son suficientes.
El Gobierno negocia una reforma con los sindicatos y las empresas.
Los cambios no afectarán a las pensiones más bajas.
Las pensiones subirán un 3 % en enero.
La ministra espera un acuerdo antes de abril.
El número de trabajadores creció un 2 % el año pasado, pero el número de pensiones aumentó un 3 %, según los datos del Gobierno.
Los trabajadores del transporte terminaron la huelga el viernes.
Los sindicatos alcanzaron un acuerdo con las empresas del sector.
Los salarios subirán un 4 % este año y un 3 % el próximo año.
La huelga duró dos semanas.
Muchos supermercados no recibieron sus pedidos.
Tres fábricas de coches cerraron durante varios días.
Las pérdidas superaron los 300 millones de euros.
El Gobierno reducirá el impuesto sobre la gasolina.
Los trabajadores votarán el acuerdo la próxima semana.
Según los economistas, el efecto en el PIB será pequeño.
El regulador aprobó nuevas normas para los bancos.
Los bancos necesitarán más capital y más reservas.
El objetivo de las normas es evitar otra crisis.
Los pequeños bancos tendrán dos años para aplicar los cambios.
Las normas también reducen las comisiones de las cuentas.
Los clientes recibirán una carta antes de cada subida.
El sector dice que el crédito será más caro.
Algunos bancos no pagarán dividendos este año.
El regulador cree que el sistema es sólido.
Las acciones de los bancos cayeron un 3 % el jueves.
El precio del gas cayó un 10 % en abril.
Las reservas europeas están en su nivel más alto en cinco años.
El consumo de gas bajó en la industria.
Al mismo tiempo, las importaciones de Estados Unidos aumentaron.
Las familias pagarán menos por la electricidad.
El Gobierno reducirá las ayudas a los consumidores en julio.
Las empresas de energía esperan menos beneficios.
El grupo Soldera anunció un recorte de su dividendo.
La empresa mantendrá su inversión en la red eléctrica.
Los analistas creen que los precios seguirán bajos hasta octubre.
La venta de viviendas cayó un 12 % en el primer trimestre.
Los altos tipos de interés redujeron la demanda.
Los bancos concedieron menos hipotecas que el año pasado.
La mitad de los nuevos préstamos tiene un tipo fijo.
Los precios bajaron en el norte, pero subieron en el sur.
Los inversores extranjeros compraron el 15 % de las viviendas.
El Gobierno prepara nuevas medidas para frenar la subida de los alquileres.
Las empresas del sector criticaron el plan en una carta a la ministra.
Según el informe, los bancos tienen reservas suficientes para cubrir las pérdidas.
Los economistas no esperan una nueva crisis.
