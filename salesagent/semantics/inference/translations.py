"""What people, places, goods and their attributes are called in other languages, or for short.

None may be an English word.
"""

_TRANSLATED = """
technician: tecnico techniker technicien monteur monteure tekniker
mechanic: mecanico mechaniker mecanicien meccanico
instructor: fahrlehrer instrutor instructeur istruttore moniteur
teacher: lehrer profesor profesore professeur insegnante docente dozent dozenten
trainer: entrenador formateur formador treinador
driver: fahrer chofer chofere motorista autista conducteur
cashier: cajero cajera kassierer caissier cassiere kassier
waiter: mesero camarero kellner serveur cameriere garcom
therapist: terapeuta therapeut therapeuten therapeute
stylist: estilista friseur coiffeur cabeleireiro peluquero
doctor: medico arzt aerzte medecin dottore
dentist: dentista zahnarzt dentiste tandarts
vet: veterinario tierarzt veterinaire
lawyer: abogado anwalt avocat avvocato advogado
consultant: berater consultor consultore consulente asesor asesore conseiller adviseur
translator: uebersetzer ubersetzer traductor traductore traducteur traduttore tradutor vertaler
guide: guia fuehrer guida
photographer: fotografo fotograf photographe fotograaf
project manager: projektleiter projectleider
manager: gerente responsable responsabile
patient: paciente patienten paziente pazienti
student: schueler schuler estudiante eleve studente studenti cursist leerling teilnehmer allievo allievi
member: socio soci mitglied mitglieder membre membro
guest: huesped huespede gaeste hospede ospite ospiti
tenant: mieter inquilino locataire huurder
dealer: haendler distribuidor distribuidore revendeur rivenditore revendedor
owner: propietario eigentuemer besitzer proprietaire proprietario eigenaar
service: servicio servico servizio servizi leistung leistungen dienstleistung dienstleistungen
service: prestation dienst diensten
treatment: tratamiento tratamento behandlung behandlungen trattamento trattamenti behandeling
wine: vino vini vinho wein weine wijn wijnen
beer: cerveza cerveja biere birra birre
book: libro libri livro livre buch buecher boek boeken
dish: plato prato gericht gerichte piatto piatti gerecht
room: habitacion habitacione zimmer chambre kamer
machine: maquina maschine maschinen macchina macchine
package: paquete pacote paket pakete forfait pacchetto pacchetti pakket
route: ruta rota strecke strecken rotta
trip: viaje viagem reise reisen viaggio viaggi
event: evento eventi veranstaltung veranstaltungen evenement
contract: contrato vertrag vertraege contrat contratto contratti
subscription: suscripcion assinatura abonnement abonnemente abbonamento
reservation: reserva reservierung reservierungen prenotazione prenotazioni reservering reserveringen
booking: buchung buchungen boeking boekingen
appointment: cita termin termine agendamento appuntamento appuntamenti afspraak afspraken
department: departamento abteilung abteilungen departement reparto reparti afdeling
industry: giro ramo sektor secteur settore setor
field: fachgebiet fachbereich vakgebied
specialty: especialidad especialidade specialite specialita fachrichtung
neighborhood: bairro barrio stadtteil quartier quartiere wijk colonia
district: distrito bezirk distretto arrondissement
municipality: municipio gemeinde gemeente comune comuna kommune
zone: zona gebiet
canton: kanton
origin: origen origem herkunft origine herkomst
destination: destino destinazione bestemming
target language: zielsprache doeltaal
source language: ausgangssprache quellsprache brontaal
language: sprache sprachen langue lingua taal
class: klasse klassen classe clase
level: nivel niveau livello stufe
format: formato
modality: modalidad modalidade modalita
color: farbe couleur colore kleur
size: talla tamanho groesse taille taglia maat
variety: variedad variedade sorte variete varieta
grape: rebsorte cepage vitigno
vintage: jahrgang millesime annata anada safra
season: temporada saison stagione seizoen
collection: coleccion colecao kollektion collezione collectie
flavor: sabor sabore geschmack saveur smaak
gender: sexo geschlecht sexe sesso geslacht
nationality: nacionalidad nacionalidade nationalitaet nationalite nazionalita
carrier: transportista transportadora spediteur transporteur corriere vervoerder
coupon: cupon cupone cupom gutschein gutscheine kortingscode
promotion: promocion promocao aktion aktionen promozione promozioni actie
campaign: campana campanha kampagne campagne campagna
team: equipe squadra
office: oficina buero ufficio kantoor
location: standort standorte ubicacion vestiging vestigingen
laboratory: laboratorio laboratoire
publisher: verlag editora editeur editore uitgever
author: autor autore autoren
commission: comision comissao provisie commissione
deposit: anzahlung anticipo acompte acconto aanbetaling
tip: propina gorjeta trinkgeld pourboire mancia fooi
hour: hora stunde stunden heure uren
metre: mtr
pallet: plt
station: stn
minute: mins minuto minuti minuten
day: dia dias tage jour giorni dagen diaria
night: noche noite naechte nuit notti nachten
week: semana wochen semaine settimane weken
word: woerter palabra palavra woorden
weight: gewicht poids
bottle: botella garrafa flasche flaschen bouteille bottiglia bottiglie flessen
box: kisten scatole
paid: bezahlt pagado pagada pagato pagata betaald
"""


def by_other_word(lines: str) -> dict[str, str]:
    """From lines of the form `word: other other`."""
    pairs = (line.split(":") for line in lines.strip().splitlines())
    return {other: word for word, others in pairs for other in others.split()}


TRANSLATIONS = by_other_word(_TRANSLATED)
